#include "widgets/pages/WelcomePage.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "widgets/pages/ChoiceList.h"
#include "widgets/theme/Theme.h"

namespace coppice {
namespace {

constexpr int iconSize = 88;
constexpr int iconMargin = 36;

class DropTarget : public QWidget {
protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const bool inviting = property("inviting").toBool();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(inviting ? theme().accent : theme().trunk, 1.5, Qt::DashLine));
    painter.setBrush(inviting ? theme().selection : theme().surface);
    painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 14, 14);
    windowIcon().paint(&painter, (width() - iconSize) / 2, iconMargin, iconSize, iconSize);
  }
};

}  // namespace

WelcomePage::WelcomePage(QWidget* parent)
    : CentredPage(parent),
      target_(new DropTarget),
      recentTitle_(plainLabel(tr("Recent files"), "title")),
      recent_(new ChoiceList) {
  auto* invitation = new QVBoxLayout(target_);
  invitation->setContentsMargins(24, iconMargin + iconSize + 18, 24, iconMargin);
  invitation->setSpacing(8);
  invitation->addWidget(plainLabel(tr("Drop a file of embeddings here"), "headline"), 0, Qt::AlignHCenter);
  invitation->addWidget(
      plainLabel(tr("HDF5, .npy, .npz, .safetensors, .pt, a table of text, or a folder of them"), "muted"), 0,
      Qt::AlignHCenter);
  invitation->addSpacing(14);
  invitation->addLayout(makeButtons());

  column().addWidget(target_);
  column().addSpacing(14);
  column().addWidget(recentTitle_);
  column().addWidget(recent_);
  connect(recent_, &ChoiceList::chosen, this, &WelcomePage::recentChosen);
  setRecentFiles({});
}

QLayout* WelcomePage::makeButtons() {
  auto* open = new QPushButton(tr("Open a file…"));
  open->setObjectName("welcomeOpen");
  setRole(open, "primary");
  connect(open, &QPushButton::clicked, this, &WelcomePage::openRequested);
  auto* sample = new QPushButton(tr("Try the sample"));
  sample->setObjectName("welcomeSample");
  connect(sample, &QPushButton::clicked, this, &WelcomePage::sampleRequested);

  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(open);
  buttons->addWidget(sample);
  buttons->addStretch();
  return buttons;
}

void WelcomePage::setRecentFiles(const QStringList& paths) {
  std::vector<Choice> choices;
  for (const QString& path : paths.mid(0, 5)) choices.push_back({QFileInfo(path).fileName(), QFileInfo(path).path()});
  recent_->setChoices(choices);
  recentTitle_->setVisible(!choices.empty());
}

void WelcomePage::setInviting(bool inviting) {
  target_->setProperty("inviting", inviting);
  target_->update();
}

}  // namespace coppice
