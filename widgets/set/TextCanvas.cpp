#include "widgets/set/TextCanvas.h"

#include <QCoreApplication>
#include <QPainter>
#include <QScrollBar>
#include <QWheelEvent>
#include <algorithm>

namespace coppice {
namespace {

constexpr QPoint margin(15, 4);
constexpr double corner = 4;

}  // namespace

TextCanvas::TextCanvas(QWidget* parent) : RowCanvas(parent), scroll_(new QScrollBar(Qt::Vertical, this)) {
  setObjectName("textCanvas");
  setAccessibleName("Text, tinted by cluster");
  scroll_->setAccessibleName("Scroll the text");
  connect(scroll_, &QScrollBar::valueChanged, this, [this] {
    stencil_ = {};
    update();
  });
}

QFont TextCanvas::textFont() const {
  QFont reading = font();
  reading.setPointSizeF(QFontInfo(reading).pointSizeF() * 1.1);
  reading.setKerning(false);
  return reading;
}

QPoint TextCanvas::origin() const {
  return margin - QPoint(0, scroll_->value());
}

std::pair<std::int32_t, std::int32_t> TextCanvas::rowsInView() const {
  return flow_.between(-origin().y(), height() - origin().y());
}

QPoint TextCanvas::pointOf(std::int32_t row) {
  ensureLayout();
  return flow_.boxOf(row).center() + origin();
}

std::int32_t TextCanvas::rowAt(const QPointF& point) {
  return flow_.pieceAt(point.toPoint() - origin());
}

void TextCanvas::showSet() {
  RowCanvas::showSet();
  revealed_ = {};
  scroll_->setValue(0);
}

void TextCanvas::layOut() {
  flow_ = TextFlow(cut()->set().pieces(), textFont(), std::max(40, width() - 2 * margin.x()));
  stencil_ = {};
  const int barWidth = scroll_->sizeHint().width();
  scroll_->setGeometry(width() - barWidth - 1, 0, barWidth, height());
  scroll_->setRange(0, std::max(0, flow_.height() + margin.y() - height()));
  scroll_->setPageStep(height());
  scroll_->setSingleStep(flow_.lineHeight() / 2);
  scroll_->setVisible(scroll_->maximum() > 0);
}

void TextCanvas::cutStencil() {
  const ShownSet& set = cut()->set();
  const auto [first, end] = rowsInView();
  stencil_ = QImage(size() * devicePixelRatio(), QImage::Format_ARGB32_Premultiplied);
  stencil_.setDevicePixelRatio(devicePixelRatio());
  stencil_.fill(theme().surface);
  QPainter painter(&stencil_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(origin());
  painter.setPen(Qt::NoPen);
  painter.setBrush(Qt::black);
  painter.setCompositionMode(QPainter::CompositionMode_DestinationOut);
  for (std::int32_t row = first; row < end; ++row) {
    QRect word = flow_.boxOf(row);
    while (flow_.touchesNext(row)) word |= flow_.boxOf(++row);
    painter.drawRoundedRect(word, corner, corner);
  }

  painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
  painter.setFont(textFont());
  const int baseline = 3 + painter.fontMetrics().ascent();
  for (std::int32_t row = first; row < end; ++row) {
    const QRect box = flow_.boxOf(row);
    const bool isProtected = set.leafOf(row) < 0 && set.content().problem.isEmpty();
    painter.setPen(isProtected ? theme().muted : theme().text);
    painter.drawText(box.topLeft() + QPoint(flow_.paddingBefore(row), baseline),
                     TextFlow::shownText(set.pieces()[row]));
    if (isProtected) painter.fillRect(box.left() + 2, box.bottom() - 1, box.width() - 4, 2, theme().muted);
  }
}

void TextCanvas::paint(QPainter& painter) {
  if (stencil_.isNull()) cutStencil();
  const Theme& colours = theme();
  const bool dark = colours.mode == Theme::Mode::Dark;
  const double resting = (dark ? 0.32 : 0.24) * (highlight().pinned == noNode ? 1 : 0.45);
  for (auto [row, end] = rowsInView(); row < end; ++row) {
    const Hue hue = cut()->hueOfRow(row);
    const double strength = isLit(row) ? 0.42 : (hue == grey ? 0 : resting);
    const QColor tint =
        isMatch(row) ? colours.tint(colours.match, dark ? 0.42 : 0.85) : colours.tint(colours.colourOf(hue), strength);
    painter.fillRect(flow_.boxOf(row).translated(origin()), tint);
  }
  painter.drawImage(QPoint(), stencil_);
  paintOutlines(painter);
}

void TextCanvas::paintOutlines(QPainter& painter) const {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(origin());
  for (auto [row, end] = rowsInView(); row < end; ++row) {
    const bool lit = isLit(row);
    if (!lit && !isMatch(row)) continue;
    // Pieces of a word share one outline, which would otherwise cut through their letters.
    QRect box = flow_.boxOf(row);
    while (flow_.touchesNext(row) && isLit(row + 1) == lit && isMatch(row + 1) == isMatch(row)) {
      box |= flow_.boxOf(++row);
    }
    painter.setPen(QPen(lit ? theme().inkOf(cut()->hueOfRow(row)) : theme().text, lit ? 1.5 : 1));
    painter.drawRoundedRect(QRectF(box).adjusted(-0.5, -0.5, 0.5, 0.5), corner, corner);
  }
}

void TextCanvas::showHighlight() {
  const ShownSet& set = cut()->set();
  if (highlight().matches != revealed_.matches) reveal(highlight().matches);
  if (highlight().pinned != revealed_.pinned && highlight().pinned != noNode) {
    std::vector<std::int32_t> rows;
    for (const NodeId leaf : set.layout().leavesUnder(highlight().pinned)) rows.push_back(set.rowOf(leaf));
    reveal(rows);
  }
  revealed_ = highlight();
  update();
}

/// Scrolls to the first of the rows, unless one of them is in view.
void TextCanvas::reveal(const std::vector<std::int32_t>& rows) {
  if (rows.empty()) return;
  ensureLayout();
  if (std::ranges::any_of(rows, [this](std::int32_t row) { return rect().contains(pointOf(row)); })) return;
  scroll_->setValue(flow_.boxOf(std::ranges::min(rows)).top() - height() / 3);
}

void TextCanvas::wheelEvent(QWheelEvent* event) {
  QCoreApplication::sendEvent(scroll_, event);
  event->accept();
}

}  // namespace coppice
