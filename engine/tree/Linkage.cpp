#include "tree/Linkage.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace coppice {
namespace {

/// The bits of a height that is not negative, which order as it does. The compiler picks the larger of two integers
/// without a branch, and mispredicted branches are most of what this file costs.
using HeightBits = std::int64_t;

/// The places of `heights` in stable order. Dealing them into bins by their leading bits leaves little to sort, where
/// `std::sort` alone takes a twentieth of the time of linking 300 rows.
std::vector<std::int32_t> orderOf(std::span<const HeightBits> heights) {
  HeightBits top = 0;
  HeightBits bottom = INT64_MAX;
  for (const HeightBits height : heights) {
    top = std::max(top, height);
    bottom = std::min(bottom, height);
  }
  // The bins span 8 powers of two at most, and the first takes all that is lower.
  bottom = std::clamp(bottom, top - (HeightBits{8} << 52), top);
  const auto shift = std::bit_width(static_cast<std::uint64_t>(top - bottom) / (2 * heights.size() + 1));
  const auto binOf = [&](HeightBits height) { return std::max<HeightBits>(height - bottom, 0) >> shift; };

  constexpr std::int32_t mostToInsert = 16;
  std::vector<std::int32_t> ends(((top - bottom) >> shift) + 2);
  std::int32_t fullest = 0;
  for (const HeightBits height : heights) fullest = std::max(fullest, ++ends[binOf(height) + 1]);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::int32_t> order(heights.size());
  for (std::int32_t place = 0; const HeightBits height : heights) order[ends[binOf(height)]++] = place++;

  const auto isLower = [&](std::int32_t a, std::int32_t b) { return heights[a] < heights[b]; };
  for (std::size_t bin = 0; fullest > mostToInsert && bin + 1 < ends.size(); ++bin) {
    const std::int32_t start = bin == 0 ? 0 : ends[bin - 1];
    if (ends[bin] - start > mostToInsert) std::stable_sort(order.begin() + start, order.begin() + ends[bin], isLower);
  }
  for (std::size_t i = 1; i < order.size(); ++i) {
    const std::int32_t moved = order[i];
    std::size_t j = i;
    for (; j > 0 && isLower(moved, order[j - 1]); --j) order[j] = order[j - 1];
    order[j] = moved;
  }
  return order;
}

}  // namespace

Linkage sortAndNumber(std::int32_t leaves, std::span<const Join> joins) {
  // Leaves have entries too, which spares a branch on the kind of each child.
  std::vector<HeightBits> heights(leaves + joins.size());
  std::vector<std::int32_t> sizes(heights.size(), 1);
  for (NodeId node = leaves; const auto& [first, second, height] : joins) {
    // Rounding can leave a parent a hair below its child, and the sort would then put it first.
    heights[node] = std::max(std::bit_cast<HeightBits>(height), HeightBits{std::max(heights[first], heights[second])});
    sizes[node++] = sizes[first] + sizes[second];
  }

  std::vector<NodeId> sortedId(heights.size());
  std::iota(sortedId.begin(), sortedId.begin() + leaves, 0);
  Linkage tree{leaves, std::vector<Merge>(joins.size())};
  for (NodeId next = leaves; const std::int32_t place : orderOf(std::span(heights).subspan(leaves))) {
    const NodeId first = sortedId[joins[place].first];
    const NodeId second = sortedId[joins[place].second];
    const NodeId left = std::min(first, second);
    const NodeId right = first - left + second;  // `std::max` would become a branch.
    const NodeId node = leaves + place;
    tree.merges[next - leaves] = {left, right, std::bit_cast<double>(heights[node]), sizes[node]};
    sortedId[node] = next++;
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
