#include "tree/Linkage.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace coppice {
namespace {

using Placed = std::pair<double, std::int32_t>;

/// Deals heights, none negative, into bins by their leading bits, and sorts each bin. `std::sort` alone mispredicts so
/// many branches that it takes a twentieth of the time of linking 300 rows.
std::vector<Placed> sorted(const std::vector<Placed>& heights) {
  double top = 0;
  for (const Placed& placed : heights) top = std::max(top, placed.first);
  // The bins span the 8 powers of two below the top, and the first takes all that is lower.
  const int binBits = std::bit_width(heights.size());
  const std::int64_t bins = std::int64_t{1} << binBits;
  const auto binOf = [&](double height) {
    const std::int64_t below = std::bit_cast<std::int64_t>(top) - std::bit_cast<std::int64_t>(std::abs(height));
    return bins - 1 - std::clamp<std::int64_t>(below >> (55 - binBits), 0, bins - 1);
  };
  std::vector<std::int32_t> ends(bins + 1);
  for (const Placed& placed : heights) ++ends[binOf(placed.first) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Placed> result(heights.size());
  for (const Placed& placed : heights) result[ends[binOf(placed.first)]++] = placed;
  for (std::int32_t start = 0; const std::int32_t end : ends) {
    if (end - start > 1) std::sort(result.begin() + start, result.begin() + end);
    start = end;
  }
  return result;
}

}  // namespace

Linkage sortAndNumber(std::int32_t leaves, std::span<const Join> joins) {
  // Rounding can leave a parent a hair below its child, and the sort would then put it first.
  std::vector<Placed> order(joins.size());
  const auto heightOf = [&](NodeId node) { return node < leaves ? 0.0 : order[node - leaves].first; };
  for (std::int32_t i = 0; i < std::ssize(joins); ++i) {
    order[i] = {std::max({joins[i].height, heightOf(joins[i].first), heightOf(joins[i].second)}), i};
  }

  std::vector<NodeId> sortedId(leaves + joins.size());
  std::iota(sortedId.begin(), sortedId.begin() + leaves, 0);
  Linkage tree{leaves, {}};
  tree.merges.reserve(joins.size());
  for (const auto& [height, index] : sorted(order)) {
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
