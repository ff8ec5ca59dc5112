#pragma once

#include "widgets/tree/TreeScene.h"

namespace coppice {

/// The text under a leaf or a cluster.
struct TreeLabel {
  double x;
  NodeId node;
  QString text;
};

/// Each leaf's label where they fit, or else each wide cluster's.
[[nodiscard]] std::vector<TreeLabel> labelsOf(const TreeScene& scene, const QFont& font);

[[nodiscard]] bool leafLabelsFit(const TreeScene& scene, const QFont& font);

/// Paints the labels between the ribbon and `bottom`. They are slanted unless they fit side by side.
void paintLabels(QPainter& painter, const TreeScene& scene, double bottom);

}  // namespace coppice
