#include "widgets/content/PointCanvas.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

namespace coppice {
namespace {

/// Wider than any dot, so that none reaches past the sheet.
constexpr int pointMargin = 14;

bool isFinite(const QPointF& point) {
  return std::isfinite(point.x()) && std::isfinite(point.y());
}

QRectF boundsOf(const std::vector<QPointF>& points) {
  QPolygonF finite;
  std::ranges::copy_if(points, std::back_inserter(finite), isFinite);
  const QRectF box = finite.boundingRect();
  const double across = box.width() > 0 ? 0 : 0.5;
  const double down = box.height() > 0 ? 0 : 0.5;
  return box.adjusted(-across, -down, across, down);
}

}  // namespace

PointCanvas::PointCanvas(QWidget* parent) : RowCanvas(parent) {
  setObjectName("pointCanvas");
  setAccessibleName("Rows in a plane, coloured by cluster");
}

void PointCanvas::layOut() {
  const SetContent& content = cut()->set().content();
  const double ratio = devicePixelRatio();
  const QSize sheet = size().expandedTo({3 * pointMargin, 3 * pointMargin});
  sheet_ = QImage(sheet * ratio, QImage::Format_RGB32);
  sheet_.setDevicePixelRatio(ratio);

  const QRectF bounds = boundsOf(content.points);
  const QRectF room = QRectF({}, sheet).adjusted(pointMargin, pointMargin, -pointMargin, -pointMargin);
  const QSizeF used =
      content.pointsAreCoordinates ? bounds.size().scaled(room.size(), Qt::KeepAspectRatio) : room.size();
  // Coordinates count down from the top, as in a picture.
  const double up = content.pointsAreCoordinates ? 1 : -1;
  pixels_.clear();
  for (const QPointF& point : content.points) {
    const QPointF off = point - bounds.center();
    const QPointF share(off.x() / bounds.width(), up * off.y() / bounds.height());
    const auto scaled = [](double part, double length) { return std::clamp(part, -0.5, 0.5) * length; };
    const QPointF shift =
        isFinite(share) ? QPointF(scaled(share.x(), used.width()), scaled(share.y(), used.height())) : QPointF();
    pixels_.push_back(((room.center() + shift) * ratio).toPoint());
  }
  const double radius =
      std::clamp(0.16 * std::sqrt(used.width() * used.height() / std::max(content.rows, 1)), 1.2, 4.5);
  plain_ = dotOf(radius * ratio);
  lit_ = dotOf((radius + 0.8) * ratio);
  rim_ = dotOf((radius + 2.2) * ratio);
}

PointCanvas::Dot PointCanvas::dotOf(double radius) const {
  Dot dot;
  const int reach = qCeil(radius);
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const double cover = std::min(1.0, radius + 0.5 - std::hypot(x, y));
      if (cover > 0) dot.push_back({std::ptrdiff_t{y} * sheet_.width() + x, static_cast<QRgb>(256 * cover)});
    }
  }
  return dot;
}

/// QPainter takes some microseconds for a dot, which is too long for tens of thousands in each step of the slider.
void PointCanvas::stamp(const Dot& dot, std::int32_t row, QRgb colour) {
  QRgb* centre = reinterpret_cast<QRgb*>(sheet_.scanLine(pixels_[row].y())) + pixels_[row].x();
  for (const auto [offset, cover] : dot) {
    QRgb& pixel = centre[offset];
    const auto mixed = [&, part = cover](QRgb mask) {
      return (((colour & mask) * part + (pixel & mask) * (256 - part)) >> 8) & mask;
    };
    pixel = 0xff000000 | mixed(0xff00ff) | mixed(0x00ff00);
  }
}

void PointCanvas::paint(QPainter& painter) {
  const Theme& colours = theme();
  std::vector<std::int32_t> lit;
  for (std::int32_t row = 0; anyLit() && row < std::ssize(pixels_); ++row) {
    if (isLit(row)) lit.push_back(row);
  }
  // With very many lit dots the rims would overlap, so draw none and only fade the other dots.
  const bool crowd = lit.size() > 1000;
  const double strength = highlight().pinned != noNode || crowd ? 0.3 : 1;
  std::array<QRgb, hueCount + 1> resting{};
  for (Hue hue = 0; hue <= grey; ++hue) resting[hue] = colours.tint(colours.colourOf(hue), strength).rgb();

  sheet_.fill(colours.surface);
  for (std::int32_t row = 0; row < std::ssize(pixels_); ++row) stamp(plain_, row, resting[cut()->hueOfRow(row)]);
  if (!crowd) {
    for (const std::int32_t row : lit) stamp(rim_, row, colours.text.rgb());
  }
  for (const std::int32_t row : lit) stamp(crowd ? plain_ : lit_, row, colours.colourOf(cut()->hueOfRow(row)).rgb());
  painter.drawImage(QPoint(), sheet_);
}

QPoint PointCanvas::pointOf(std::int32_t row) {
  ensureLayout();
  return pixels_[row] / devicePixelRatio();
}

std::int32_t PointCanvas::rowAt(const QPointF& point) {
  const QPoint pixel = (point * devicePixelRatio()).toPoint();
  const auto distance = [&](const QPoint& other) { return QPoint::dotProduct(other - pixel, other - pixel); };
  const auto nearest = std::ranges::min_element(pixels_, {}, distance);
  const bool close = nearest != pixels_.end() && std::sqrt(distance(*nearest)) <= pointMargin * devicePixelRatio();
  return close ? static_cast<std::int32_t>(nearest - pixels_.begin()) : noRow;
}

}  // namespace coppice
