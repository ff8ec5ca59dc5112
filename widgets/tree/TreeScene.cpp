#include "widgets/tree/TreeScene.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "widgets/theme/Wording.h"

namespace coppice {
namespace {

constexpr double labelAngle = 55;
const double labelRise = std::sin(labelAngle * std::numbers::pi / 180);

struct Span {
  double left;
  double right;

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double middle() const { return (left + right) / 2; }
};

/// The part of a node's leaves that is in view.
Span spanOf(const TreeScene& scene, NodeId node) {
  const ShownSet& set = scene.cut.set();
  const TreeFrame& frame = scene.frame;
  const std::int32_t first = set.layout().firstPosition(node);
  return {std::max(frame.xOf(first), frame.area.left()),
          std::min(frame.xOf(first + set.tree().sizeOf(node)), frame.area.right())};
}

/// Round a node's branch and its stretch of the ribbon; empty if there is no such node in view.
QRect boxOf(const TreeScene& scene, NodeId node) {
  if (node == noNode) return {};
  const Span span = spanOf(scene, node);
  if (span.width() <= 0) return {};
  const double top = scene.yOfHeight(scene.cut.set().tree().heightOf(node)) - 5;
  return QRectF(QPointF(span.left - 1, top), QPointF(span.right + 1, scene.foot() + 4)).toRect();
}

/// Calls `visit` for the clusters in view, but for one at most in each column of pixels.
template <typename Visit>
void forClustersInView(const TreeScene& scene, Visit visit) {
  const ShownSet& set = scene.cut.set();
  const auto leavesPerPixel = static_cast<std::int32_t>(1 / (scene.frame.pitch() * scene.frame.pixelRatio));
  for (auto [position, end] = scene.leavesInView(); position < end;) {
    const NodeId cluster = scene.cut.clusterAt(position);
    const std::int32_t next =
        std::max(set.layout().firstPosition(cluster) + set.tree().sizeOf(cluster), position + leavesPerPixel);
    visit(cluster, Span{std::max(scene.frame.xOf(position), scene.frame.area.left()),
                        std::min(scene.frame.xOf(next), scene.frame.area.right())});
    position = next;
  }
}

double labelSpacing(const QFont& font) {
  return QFontMetricsF(font).height() * 0.85 / labelRise;
}

std::vector<TreeLabel> leafLabelsOf(const TreeScene& scene) {
  const ShownSet& set = scene.cut.set();
  std::vector<TreeLabel> labels;
  for (auto [position, end] = scene.leavesInView(); position < end; ++position) {
    const NodeId leaf = set.layout().leafOrder()[position];
    const double x = scene.frame.xOf(position + 0.5);
    if (x >= scene.frame.area.left() && x <= scene.frame.area.right()) {
      labels.push_back({x, leaf, set.labelOf(set.rowOf(leaf))});
    }
  }
  return labels;
}

/// The widest clusters choose their places first.
std::vector<TreeLabel> clusterLabelsOf(const TreeScene& scene, double spacing) {
  const ShownSet& set = scene.cut.set();
  std::vector<std::pair<Span, NodeId>> wide;
  forClustersInView(scene, [&](NodeId cluster, Span span) {
    if (span.width() >= 5 && !set.tree().isLeaf(cluster)) wide.emplace_back(span, cluster);
  });
  std::ranges::stable_sort(wide, std::greater{}, [&](const auto& one) { return set.tree().sizeOf(one.second); });
  std::vector<TreeLabel> labels;
  for (const auto& [span, cluster] : wide) {
    const double x = span.middle();
    if (std::ranges::any_of(labels, [&](const TreeLabel& other) { return std::abs(other.x - x) < spacing; })) continue;
    labels.push_back(
        {x, cluster, set.hasText() ? set.commonestLabel(cluster) : "×" + countText(set.tree().sizeOf(cluster))});
  }
  return labels;
}

bool fitSideBySide(const std::vector<TreeLabel>& labels, const QFontMetricsF& metrics, const QRectF& area) {
  constexpr double overhang = 16;
  double free = area.left() - overhang;
  for (const TreeLabel& label : labels) {
    const double half = metrics.horizontalAdvance(label.text) / 2 + 2;
    if (label.x - half < free) return false;
    free = label.x + half;
  }
  return free <= area.right() + overhang;
}

double cutHandleWidth(const QFont& font, double height) {
  return std::max(42.0, QFontMetricsF(font).horizontalAdvance(heightText(height)) + 12);
}

}  // namespace

std::pair<std::int32_t, std::int32_t> TreeScene::leavesInView() const {
  return {std::max(0, qFloor(frame.first)), std::min(cut.set().tree().leaves, qCeil(frame.last))};
}

bool TreeScene::leafLabelsFit(const QFont& font) const {
  return frame.pitch() >= labelSpacing(font);
}

void paintHighlights(QPainter& painter, const TreeScene& scene) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  for (const NodeId node : {scene.highlight.pinned, scene.highlight.hovered}) {
    if (node == noNode) continue;
    const Hue hue = scene.cut.hueOfNode(node);
    QColor colour = hue == grey ? theme().accent : theme().colourOf(hue);
    colour.setAlphaF(0.15F);
    painter.setBrush(colour);
    painter.drawRoundedRect(boxOf(scene, node), 4, 4);
  }
}

void paintOutlines(QPainter& painter, const TreeScene& scene) {
  painter.setRenderHint(QPainter::Antialiasing, false);
  if (const QRect pinned = boxOf(scene, scene.highlight.pinned); !pinned.isEmpty()) {
    QColor veil = theme().surface;
    veil.setAlphaF(0.55F);
    const QRect all = scene.frame.area.united(scene.ribbon()).toRect().adjusted(0, -2, 0, 0);
    const QRegion others = QRegion(all) - pinned - boxOf(scene, scene.highlight.hovered);
    for (const QRect& part : others) painter.fillRect(part, veil);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(Qt::NoBrush);
  for (const NodeId node : {scene.highlight.pinned, scene.highlight.hovered}) {
    const QRect box = boxOf(scene, node);
    if (box.isEmpty()) continue;
    // Among leaves that touch, only the colour of text stands out.
    painter.setPen(scene.frame.pitch() < 3 ? theme().text : theme().inkOf(scene.cut.hueOfNode(node)));
    painter.drawRoundedRect(QRectF(box).adjusted(-0.5, 0.5, 0.5, -0.5), 4, 4);
  }
}

void paintRibbon(QPainter& painter, const TreeScene& scene) {
  const QRectF ribbon = scene.ribbon();
  const double ratio = scene.frame.pixelRatio;
  const auto snapped = [ratio](double x) { return std::round(x * ratio) / ratio; };
  painter.setRenderHint(QPainter::Antialiasing, false);
  forClustersInView(scene, [&](NodeId cluster, Span span) {
    const double gap = span.width() >= 4 ? 1 : 0;
    const double left = snapped(span.left + (span.width() >= 12 ? 1 : 0));
    const double width = snapped(span.right - gap) - left;
    if (width <= 0) return;
    painter.fillRect(QRectF(left, ribbon.top(), width, ribbon.height()),
                     theme().colourOf(scene.cut.set().hueOf(cluster)));
  });
}

void paintStrips(QPainter& painter, const TreeScene& scene) {
  const ShownSet& set = scene.cut.set();
  const TreeFrame& frame = scene.frame;
  const auto leavesPerPixel = std::max(1, static_cast<std::int32_t>(1 / frame.pitch()));
  const auto edgeOf = [&](int position) {
    return std::round(std::clamp(frame.xOf(position), frame.area.left(), frame.area.right()));
  };
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(theme().muted);
  for (std::ptrdiff_t index = 0; index < std::ssize(scene.strips); ++index) {
    const RowStrip& strip = scene.strips[index];
    const QRectF area = scene.stripArea(index);
    const QRect title = QRectF(2, area.top() - 4, area.left() - 8, area.height() + 8).toRect();
    painter.drawText(title, Qt::AlignRight | Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(oneLine(strip.name()), Qt::ElideRight, title.width()));
    if (strip.rows() != set.content().rows) continue;
    for (auto [position, end] = scene.leavesInView(); position < end; position += leavesPerPixel) {
      const double left = edgeOf(position);
      painter.fillRect(QRectF(left, area.top(), edgeOf(position + leavesPerPixel) - left, area.height()),
                       strip.colourOf(set.rowOf(set.layout().leafOrder()[position])));
    }
  }
}

void paintMatches(QPainter& painter, const TreeScene& scene) {
  const ShownSet& set = scene.cut.set();
  const QRectF ribbon = scene.ribbon();
  constexpr int radius = 4;
  std::vector<bool> marked(static_cast<std::size_t>(std::max(0.0, ribbon.width()) / radius) + 1);

  for (const std::int32_t row : scene.highlight.matches) {
    if (set.leafOf(row) < 0) continue;
    const double x = scene.frame.xOf(set.layout().firstPosition(set.leafOf(row)) + 0.5);
    if (x < ribbon.left() || x > ribbon.right()) continue;
    auto place = marked[static_cast<std::size_t>((x - ribbon.left()) / radius)];
    if (!place) paintMatchMark(painter, {x, ribbon.center().y()});
    place = true;
  }
}

std::vector<TreeLabel> labelsOf(const TreeScene& scene, const QFont& font) {
  return scene.leafLabelsFit(font)
             ? leafLabelsOf(scene)
             : clusterLabelsOf(scene, (scene.cut.set().hasText() ? 1.3 : 2.2) * labelSpacing(font));
}

void paintLabels(QPainter& painter, const TreeScene& scene, double bottom) {
  const QFontMetricsF metrics(painter.font());
  const double top = scene.foot() + 6;
  const double longest = (bottom - top - metrics.height() / 3) / labelRise;
  std::vector<TreeLabel> labels = labelsOf(scene, painter.font());
  std::ranges::sort(labels, {}, &TreeLabel::x);
  const bool level = fitSideBySide(labels, metrics, scene.frame.area);
  const QTransform upright = painter.transform();
  for (const TreeLabel& label : labels) {
    QString text = label.text;
    double width = metrics.horizontalAdvance(text);
    if (width > longest && !level) {
      text = metrics.elidedText(text, Qt::ElideRight, longest);
      width = metrics.horizontalAdvance(text);
    }
    painter.setPen(theme().inkOf(scene.cut.hueOfNode(label.node)));
    painter.setTransform(QTransform(upright).translate(std::round(label.x), top).rotate(level ? 0 : -labelAngle));
    painter.drawText(level ? QPointF(-width / 2, metrics.ascent()) : QPointF(-width, metrics.xHeight() / 2 + 1), text);
  }
  painter.setTransform(upright);
}

void paintCutLine(QPainter& painter, const TreeScene& scene, bool lit) {
  const QRect area = scene.frame.area.toRect();
  const int y = qRound(scene.yOfHeight(scene.lineHeight));
  constexpr int period = 11;
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (int x = area.left() - 4; x < area.right(); x += period) {
    painter.fillRect(x, y - 1, std::min(lit ? period : 7, area.right() - x), 2, theme().accent);
  }
  const double reach = cutHandleWidth(painter.font(), scene.lineHeight) / 2;
  paintCutHandle(painter, QPointF(std::max(2 + reach, area.left() - 4 - reach), y), scene.lineHeight);
}

void paintCutHandle(QPainter& painter, const QPointF& centre, double height) {
  QRectF handle(0, 0, cutHandleWidth(painter.font(), height), 20);
  handle.moveCenter(centre);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().accent);
  painter.drawRoundedRect(handle, 7, 7);
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(theme().onAccent);
  painter.drawText(handle, Qt::AlignCenter, heightText(height));
}

}  // namespace coppice
