#include "widgets/content/TextCanvas.h"

#include <QCoreApplication>
#include <QPainter>
#include <QScrollBar>
#include <QWheelEvent>
#include <algorithm>

namespace coppice {
namespace {

constexpr QPoint textMargin(15, 4);
constexpr double corner = 4;
/// A saved picture has twice as many pixels, and Qt paints on at most 32,767.
constexpr int tallestPicture = 16'000;

std::vector<WordPiece> piecesOf(const ShownSet& set) {
  if (!set.hasGrid()) return set.pieces();
  const SetContent& content = set.content();
  QStringList tokens;
  for (std::int32_t row = 0; row < content.rows; ++row) {
    if (!content.grid.holds(row)) tokens << (content.tokens.isEmpty() ? set.labelOf(row) : content.tokens[row]);
  }
  return wordPieces(tokens);
}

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
  return textMargin - QPoint(0, scroll_->value());
}

std::pair<std::int32_t, std::int32_t> TextCanvas::piecesInView() const {
  return flow_.between(-origin().y(), height() - origin().y());
}

std::int32_t TextCanvas::rowOf(std::int32_t piece) const {
  return piece < grid().firstRow ? piece : piece + grid().patches();
}

QRect TextCanvas::boxOfRow(std::int32_t row) const {
  return flow_.boxOf(row < grid().firstRow ? row : row - grid().patches());
}

QPoint TextCanvas::pointOf(std::int32_t row) {
  ensureLayout();
  return boxOfRow(row).center() + origin();
}

std::int32_t TextCanvas::rowAt(const QPointF& point) {
  const std::int32_t piece = flow_.pieceAt(point.toPoint() - origin());
  return piece < 0 ? noRow : rowOf(piece);
}

void TextCanvas::showSet() {
  RowCanvas::showSet();
  pieces_ = cut() ? piecesOf(cut()->set()) : std::vector<WordPiece>();
  revealed_ = {};
  scroll_->setValue(0);
}

void TextCanvas::layOut() {
  flow_ = TextFlow(pieces_, textFont(), std::max(40, width() - 2 * textMargin.x()));
  stencil_ = {};
  const int barWidth = scroll_->sizeHint().width();
  scroll_->setGeometry(width() - barWidth - 1, 0, barWidth, height());
  scroll_->setRange(0, std::max(0, flow_.height() + textMargin.y() - height()));
  scroll_->setPageStep(height());
  scroll_->setSingleStep(flow_.lineHeight() / 2);
  scroll_->setVisible(scroll_->maximum() > 0);
}

void TextCanvas::cutStencil() {
  const auto [first, end] = piecesInView();
  stencil_ = QImage(size() * devicePixelRatio(), QImage::Format_ARGB32_Premultiplied);
  stencil_.setDevicePixelRatio(devicePixelRatio());
  stencil_.fill(theme().surface);
  QPainter painter(&stencil_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(origin());
  painter.setPen(Qt::NoPen);
  painter.setBrush(Qt::black);
  painter.setCompositionMode(QPainter::CompositionMode_DestinationOut);
  for (std::int32_t piece = first; piece < end; ++piece) {
    QRect word = flow_.boxOf(piece);
    while (flow_.touchesNext(piece)) word |= flow_.boxOf(++piece);
    painter.drawRoundedRect(word, corner, corner);
  }

  painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
  paintLetters(painter, first, end);
}

void TextCanvas::paintLetters(QPainter& painter, std::int32_t first, std::int32_t end) const {
  const ShownSet& set = cut()->set();
  painter.setFont(textFont());
  const int baseline = 3 + painter.fontMetrics().ascent();
  for (std::int32_t piece = first; piece < end; ++piece) {
    const QRect box = flow_.boxOf(piece);
    const bool isProtected = set.leafOf(rowOf(piece)) < 0 && set.content().problem.isEmpty();
    painter.setPen(isProtected ? theme().muted : theme().text);
    painter.drawText(box.topLeft() + QPoint(flow_.paddingBefore(piece), baseline), TextFlow::shownText(pieces_[piece]));
    if (isProtected) painter.fillRect(box.left() + 2, box.bottom() - 1, box.width() - 4, 2, theme().muted);
  }
}

QColor TextCanvas::tintOf(std::int32_t row) const {
  const Theme& colours = theme();
  const bool dark = colours.mode == Theme::Mode::Dark;
  if (isMatch(row)) return colours.tint(colours.match, dark ? 0.42 : 0.85);
  if (hasHeat()) return colours.tint(colours.contrast, heatOf(row) * (dark ? 0.6 : 0.75));
  const Hue hue = cut()->hueOfRow(row);
  const double resting = (dark ? 0.32 : 0.24) * (highlight().pinned == noNode ? 1 : 0.45);
  return colours.tint(colours.colourOf(hue), isLit(row) ? 0.42 : (hue == grey ? 0 : resting));
}

void TextCanvas::paint(QPainter& painter) {
  if (stencil_.isNull()) cutStencil();
  const auto [first, end] = piecesInView();
  for (std::int32_t piece = first; piece < end; ++piece) {
    painter.fillRect(flow_.boxOf(piece).translated(origin()), tintOf(rowOf(piece)));
  }
  painter.drawImage(QPoint(), stencil_);
  painter.translate(origin());
  paintOutlines(painter, first, end);
}

QSize TextCanvas::wholeSize() const {
  return {width(), std::min(flow_.height() + 2 * textMargin.y(), tallestPicture)};
}

void TextCanvas::paintWhole(QPainter& painter) {
  const auto [first, end] = flow_.between(0, tallestPicture);
  painter.translate(textMargin);
  for (std::int32_t piece = first; piece < end; ++piece) painter.fillRect(flow_.boxOf(piece), tintOf(rowOf(piece)));
  paintLetters(painter, first, end);
  paintOutlines(painter, first, end);
}

void TextCanvas::paintOutlines(QPainter& painter, std::int32_t first, std::int32_t end) const {
  painter.setRenderHint(QPainter::Antialiasing);
  for (std::int32_t piece = first; piece < end; ++piece) {
    const bool lit = isLit(rowOf(piece));
    if (!lit && !isMatch(rowOf(piece))) continue;
    // Pieces of a word share one outline, which would otherwise cut through their letters.
    QRect box = flow_.boxOf(piece);
    while (flow_.touchesNext(piece) && isLit(rowOf(piece + 1)) == lit &&
           isMatch(rowOf(piece + 1)) == isMatch(rowOf(piece))) {
      box |= flow_.boxOf(++piece);
    }
    painter.setPen(QPen(lit ? theme().inkOf(cut()->hueOfRow(rowOf(piece))) : theme().text, lit ? 1.5 : 1));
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

void TextCanvas::reveal(const std::vector<std::int32_t>& wanted) {
  if (!cut()) return;
  std::vector<std::int32_t> rows = wanted;
  std::erase_if(rows, [this](std::int32_t row) { return grid().holds(row); });
  if (rows.empty()) return;
  ensureLayout();
  if (std::ranges::any_of(rows, [this](std::int32_t row) { return rect().contains(pointOf(row)); })) return;
  // Scroll by whole lines, so that the top one is not cut in half.
  const int linesAbove = height() / 3 / flow_.lineHeight();
  scroll_->setValue(boxOfRow(std::ranges::min(rows)).top() - linesAbove * flow_.lineHeight());
}

void TextCanvas::wheelEvent(QWheelEvent* event) {
  QCoreApplication::sendEvent(scroll_, event);
  event->accept();
}

}  // namespace coppice
