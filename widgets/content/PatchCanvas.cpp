#include "widgets/content/PatchCanvas.h"

#include <QPainter>
#include <algorithm>

namespace coppice {
namespace {

enum Panel : std::uint8_t { Tinted, Pooled, Bare };
constexpr std::array captions{"clusters", "their mean colours", "picture"};
constexpr int gap = 20;

}  // namespace

PatchCanvas::PatchCanvas(QWidget* parent) : RowCanvas(parent) {
  setObjectName("patchCanvas");
  setAccessibleName("Patches, tinted by cluster");
}

void PatchCanvas::layOut() {
  const QImage& image = grid().image;
  const QSize shape = image.isNull() ? QSize(grid().width, grid().height) : image.size();
  const QSize room(width() - 2 * gap, height() - fontMetrics().height() - 10);
  panelSize_ = shape.scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
  const int pitch = panelSize_.width() + gap;
  const int count = image.isNull() ? 1 : std::clamp((width() - gap) / pitch, 1, 3);
  const int tintedLeft = (width() - count * pitch + gap) / 2 + (count == 3 ? pitch : 0);
  panels_ = {{tintedLeft, 2}, {tintedLeft + pitch, 2}, {tintedLeft - pitch, 2}};
  panels_.resize(count);

  const auto scaled = [&](QSize size) {
    QImage opaque(size, QImage::Format_RGB32);
    opaque.fill(image.isNull() ? theme().panel : QColor(Qt::white));
    if (!image.isNull())
      QPainter(&opaque).drawImage(0, 0, image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    return opaque;
  };
  patchColours_ = scaled({grid().width, grid().height});
  picture_ = scaled(panelSize_ * devicePixelRatio());
  picture_.setDevicePixelRatio(devicePixelRatio());
  // Under the tints the picture is grey, so that every colour there means a cluster.
  faded_ = picture_.convertToFormat(QImage::Format_Grayscale8).convertToFormat(QImage::Format_RGB32);
  if (!image.isNull()) QPainter(&faded_).fillRect(faded_.rect(), QColor(255, 255, 255, 70));
}

QRect PatchCanvas::cell(int x, int y) const {
  const auto corner = [this](double across, double down) {
    return QPointF(across * panelSize_.width() / grid().width, down * panelSize_.height() / grid().height).toPoint();
  };
  return {corner(x, y), corner(x + 1, y + 1) - QPoint(1, 1)};
}

QPoint PatchCanvas::pointOf(std::int32_t row) {
  ensureLayout();
  const std::int32_t patch = row - grid().firstRow;
  return panels_[Tinted] + cell(patch % grid().width, patch / grid().width).center();
}

std::int32_t PatchCanvas::rowAt(const QPointF& point) {
  for (const QPoint& corner : panels_) {
    const int x = qFloor((point.x() - corner.x() + 0.5) * grid().width / panelSize_.width());
    const int y = qFloor((point.y() - corner.y() + 0.5) * grid().height / panelSize_.height());
    if (x >= 0 && x < grid().width && y >= 0 && y < grid().height) return rowOf(x, y);
  }
  return noRow;
}

std::vector<QRgb> PatchCanvas::tints() const {
  std::vector<QRgb> colours(grid().patches());
  const int resting = highlight().pinned == noNode ? 150 : 50;
  for (std::int32_t patch = 0; patch < std::ssize(colours); ++patch) {
    const std::int32_t row = grid().firstRow + patch;
    const Hue hue = cut()->hueOfRow(row);
    QColor colour = isMatch(row) ? theme().match : theme().colourOf(hue);
    colour.setAlpha(isLit(row) || isMatch(row) ? 205 : (hue == grey ? 0 : resting));
    if (hasHeat() && !isMatch(row)) {
      colour = theme().contrast;
      colour.setAlphaF(0.9F * heatOf(row));
    }
    colours[patch] = colour.rgba();
  }
  return colours;
}

std::vector<QRgb> PatchCanvas::pooledColours() const {
  const ShownSet& set = cut()->set();
  const auto* own = reinterpret_cast<const QRgb*>(patchColours_.constBits());
  std::vector<QRgb> colours(own, own + grid().patches());
  std::vector<std::int32_t> patches;
  for (const NodeId cluster : cut()->clusters()) {
    patches.clear();
    int red = 0;
    int green = 0;
    int blue = 0;
    for (const NodeId leaf : set.layout().leavesUnder(cluster)) {
      const std::int32_t patch = set.rowOf(leaf) - grid().firstRow;
      if (patch < 0 || patch >= std::ssize(colours)) continue;
      patches.push_back(patch);
      red += qRed(own[patch]);
      green += qGreen(own[patch]);
      blue += qBlue(own[patch]);
    }
    const auto count = static_cast<int>(patches.size());
    for (const std::int32_t patch : patches) colours[patch] = qRgb(red / count, green / count, blue / count);
  }
  return colours;
}

void PatchCanvas::paintCells(QPainter& painter, const std::vector<QRgb>& colours) const {
  const QImage cells(reinterpret_cast<const uchar*>(colours.data()), grid().width, grid().height,
                     QImage::Format_ARGB32);
  painter.drawImage(QRect({}, panelSize_), cells.convertToFormat(QImage::Format_ARGB32_Premultiplied));
}

void PatchCanvas::paintBorders(QPainter& painter, const QColor& colour, int width,
                               const std::function<int(std::int32_t)>& groupOf) const {
  for (int y = 0; y < grid().height; ++y) {
    for (int x = 0; x < grid().width; ++x) {
      const int group = groupOf(rowOf(x, y));
      const QRect box = cell(x, y).translated(-width / 2, -width / 2);
      if (x > 0 && groupOf(rowOf(x - 1, y)) != group)
        painter.fillRect(box.x(), box.y(), width, box.height() + width, colour);
      if (y > 0 && groupOf(rowOf(x, y - 1)) != group)
        painter.fillRect(box.x(), box.y(), box.width() + width, width, colour);
    }
  }
}

void PatchCanvas::paintPanel(QPainter& painter, std::size_t panel) const {
  const int cellWidth = panelSize_.width() / grid().width;
  if (panel == Bare) painter.drawImage(0, 0, picture_);
  if (panel == Pooled) paintCells(painter, pooledColours());
  if (panel == Tinted) {
    painter.drawImage(0, 0, faded_);
    paintCells(painter, tints());
    if (cellWidth >= 10)
      paintBorders(painter, theme().surface, 1, [this](std::int32_t row) { return cut()->clusterOfRow(row); });
  }
  if (anyLit())
    paintBorders(painter, theme().text, cellWidth >= 5 ? 2 : 1, [this](std::int32_t row) { return isLit(row); });
  painter.setPen(theme().border);
  painter.drawRect(QRect({-1, -1}, panelSize_ + QSize(1, 1)));
}

void PatchCanvas::paint(QPainter& painter) {
  painter.setFont(smallFont(font()));
  const QTransform base = painter.transform();
  for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
    painter.setTransform(QTransform::fromTranslate(panels_[panel].x(), panels_[panel].y()) * base);
    paintPanel(painter, panel);
    if (panels_.size() == 1) return;
    const QRect below(-gap / 2, panelSize_.height() + 3, panelSize_.width() + gap, fontMetrics().height());
    const char* caption = panel == Tinted && hasHeat() ? "similarity" : captions[panel];
    painter.setPen(theme().muted);
    painter.drawText(below, Qt::AlignCenter, painter.fontMetrics().elidedText(caption, Qt::ElideRight, below.width()));
  }
}

}  // namespace coppice
