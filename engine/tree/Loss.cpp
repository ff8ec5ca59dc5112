#include "tree/Loss.h"

namespace coppice {

LossCurve::LossCurve(const Linkage& tree) : shares_(tree.merges.size()) {
  const double top = tree.merges.empty() ? 0 : tree.merges.back().height;
  if (top == 0) return;
  // Relative to the top, so that huge heights do not overflow when squared.
  const auto cost = [top](const Merge& merge) { return (merge.height / top) * (merge.height / top); };
  double total = 0;
  for (const Merge& merge : tree.merges) total += cost(merge);
  double below = 0;
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    below += cost(tree.merges[i]);
    shares_[i] = static_cast<float>(below / total);
  }
}

}  // namespace coppice
