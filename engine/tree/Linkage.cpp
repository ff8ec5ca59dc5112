#include "tree/Linkage.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace coppice {

Linkage sortAndNumber(std::int32_t leaves, std::span<const Join> joins) {
  // Rounding can leave a parent a hair below its child, and the sort would then put it first.
  std::vector<std::pair<double, std::int32_t>> order(joins.size());
  const auto heightOf = [&](NodeId node) { return node < leaves ? 0.0 : order[node - leaves].first; };
  for (std::int32_t i = 0; i < std::ssize(joins); ++i) {
    order[i] = {std::max({joins[i].height, heightOf(joins[i].first), heightOf(joins[i].second)}), i};
  }
  std::sort(order.begin(), order.end());

  std::vector<NodeId> sortedId(leaves + joins.size());
  std::iota(sortedId.begin(), sortedId.begin() + leaves, 0);
  Linkage tree{leaves, {}};
  tree.merges.reserve(joins.size());
  for (const auto& [height, index] : order) {
    const auto [left, right] = std::minmax(sortedId[joins[index].first], sortedId[joins[index].second]);
    sortedId[leaves + index] = tree.nodes();
    tree.merges.push_back({left, right, height, tree.sizeOf(left) + tree.sizeOf(right)});
  }
  return tree;
}

void writeMatrix(const Linkage& tree, double* matrix) {
  for (const Merge& merge : tree.merges) {
    *matrix++ = merge.left;
    *matrix++ = merge.right;
    *matrix++ = merge.height;
    *matrix++ = merge.size;
  }
}

Linkage readMatrix(std::int32_t leaves, const double* matrix) {
  Linkage tree{leaves, std::vector<Merge>(std::max(leaves - 1, 0))};
  for (Merge& merge : tree.merges) {
    merge = {static_cast<NodeId>(matrix[0]), static_cast<NodeId>(matrix[1]), matrix[2],
             static_cast<std::int32_t>(matrix[3])};
    matrix += 4;
  }
  return tree;
}

}  // namespace coppice
