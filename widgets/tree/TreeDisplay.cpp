#include "widgets/tree/TreeDisplay.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace coppice {
namespace {

/// Adds one side of the header. Its contents do not affect its width, so the pill between the two sides stays centred.
QHBoxLayout* addSide(QHBoxLayout* header, const QList<QWidget*>& parts, int spacing) {
  auto* side = new QWidget;
  side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  header->addWidget(side, 1);
  auto* row = new QHBoxLayout(side);
  row->setContentsMargins({});
  row->setSpacing(spacing);
  for (QWidget* part : parts) row->addWidget(part);
  return row;
}

}  // namespace

QToolButton* TreeDisplay::flatButton(const QString& text, const char* name, const QString& tip) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setObjectName(name);
  button->setAccessibleName(tip);
  button->setToolTip(tip);
  button->setFocusPolicy(Qt::TabFocus);
  setRole(button, "flat");
  return button;
}

QLabel* TreeDisplay::messageLabel(const char* name) {
  QLabel* message = plainLabel({}, "muted");
  message->setObjectName(name);
  message->setAlignment(Qt::AlignCenter);
  message->setWordWrap(true);
  message->setMargin(32);
  message->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  message->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return message;
}

void TreeDisplay::fixWidth(QLabel& pill, const QString& widest) {
  pill.ensurePolished();
  pill.setText(widest);
  pill.setFixedSize(pill.sizeHint());
}

QHBoxLayout* TreeDisplay::headerOf(const QList<QWidget*>& left, QWidget* pill, const QList<QWidget*>& right) {
  auto* header = new QHBoxLayout;
  header->setContentsMargins(17, 8, 10, 2);
  header->setSpacing(10);
  addSide(header, left, 12)->addStretch();
  header->addWidget(pill, 0, Qt::AlignVCenter);
  addSide(header, right, 0)->insertStretch(0);
  return header;
}

}  // namespace coppice
