#include "widgets/pages/Notice.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

#include "widgets/theme/Theme.h"

namespace coppice {
namespace {

/// A message ends with its cause, so a long one is cut in the middle.
QString shortened(const QString& text) {
  constexpr int longest = 900;
  return text.size() <= longest ? text : text.left(longest / 2) + "…" + text.right(longest / 2);
}

}  // namespace

Notice::Notice(QWidget* parent) : QFrame(parent), text_(plainLabel({})), button_(new QPushButton) {
  button_->setObjectName("remedy");
  setRole(button_, "primary");
  connect(button_, &QPushButton::clicked, this, [this] { remedy_(); });
  text_->setWordWrap(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* dismiss = new QToolButton;
  dismiss->setText("✕");
  dismiss->setAccessibleName(tr("Dismiss"));
  setRole(dismiss, "flat");
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  expiry_.setSingleShot(true);
  connect(&expiry_, &QTimer::timeout, this, &Notice::clear);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(18, 6, 8, 6);
  layout->addWidget(text_, 1);
  layout->addWidget(button_);
  layout->addWidget(dismiss);
  hide();
}

void Notice::say(Tone tone, const QString& text) {
  tone_ = lasting_.isEmpty() ? tone : Tone::Failure;
  showsAside_ = false;
  text_->setText((lasting_ + '\n' + shortened(text)).trimmed());
  button_->hide();
  expiry_.stop();
  if (tone == Tone::Done) expiry_.start(12'000);
  show();
  update();
}

void Notice::setAside(const QString& text) {
  if (showsAside_ && text.isEmpty()) clear();
  if (text.isEmpty() || (!isHidden() && (tone_ == Tone::Failure || !button_->isHidden()))) return;
  say(Tone::Warning, text);
  showsAside_ = true;
}

void Notice::offer(const QString& text, const QString& button, std::function<void()> remedy) {
  say(Tone::Warning, text);
  remedy_ = std::move(remedy);
  button_->setText(button);
  button_->show();
}

void Notice::insist(const QString& text) {
  lasting_ = shortened(text);
  clear();
}

void Notice::clear() {
  lasting_.isEmpty() ? hide() : say(Tone::Failure, {});
}

void Notice::setVisible(bool visible) {
  if (!visible) lasting_.clear();
  QFrame::setVisible(visible);
}

QString Notice::text() const {
  return isHidden() ? QString() : text_->text();
}

void Notice::paintEvent(QPaintEvent* /*event*/) {
  const QColor colour = std::array{theme().good, theme().warning, theme().danger}[static_cast<std::size_t>(tone_)];
  QPainter painter(this);
  painter.fillRect(rect(), theme().tint(colour, 0.12));
  painter.fillRect(0, 0, 4, height(), colour);
  painter.fillRect(0, 0, width(), 1, theme().border);
}

}  // namespace coppice
