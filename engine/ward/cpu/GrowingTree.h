#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "tree/Linkage.h"
#include "ward/cpu/Kernels.h"

namespace coppice {

/// The merges found so far.
struct GrowingTree {
  GrowingTree(std::int32_t rows, double scale) : leaves(rows), unit(scale), tops(rows) {
    std::iota(tops.begin(), tops.end(), 0);
    joins.reserve(rows);
  }

  [[nodiscard]] NodeId nextNode() const { return leaves + static_cast<NodeId>(joins.size()); }

  /// Records a merge and returns its node. Where that goes among the tops is the caller's business.
  NodeId join(const kernels::Pair& pair) {
    Join& made = joins.emplace_back();
    made = {tops[pair.into], tops[pair.from], std::sqrt(std::max<double>(pair.squared, 0)) * unit};
    return nextNode() - 1;
  }

  std::int32_t leaves;
  /// Takes distances back to the set's units.
  double unit;
  /// The node in each slot.
  std::vector<NodeId> tops;
  std::vector<Join> joins;
};

}  // namespace coppice
