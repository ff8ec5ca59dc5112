#include "widgets/theme/ElidedLabel.h"

#include <QPainter>

#include "widgets/theme/Theme.h"

namespace coppice {

ElidedLabel::ElidedLabel(const char* role, QWidget* parent) : QLabel(parent) {
  setTextFormat(Qt::PlainText);
  setRole(this, role);
}

void ElidedLabel::makeOptional() {
  optional_ = true;
  QSizePolicy leftOver(QSizePolicy::Ignored, QSizePolicy::Preferred);
  leftOver.setHorizontalStretch(1);
  setSizePolicy(leftOver);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  if (optional_ && sizeHint().width() > width()) return;
  QPainter painter(this);
  painter.setPen(palette().color(foregroundRole()));
  const QRect room = contentsRect();
  painter.drawText(room, static_cast<int>(alignment()) | Qt::TextSingleLine,
                   fontMetrics().elidedText(text(), Qt::ElideRight, room.width() + 1));
}

}  // namespace coppice
