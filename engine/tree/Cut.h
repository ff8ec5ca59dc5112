#pragma once

#include <cstdint>
#include <vector>

#include "tree/Linkage.h"

namespace coppice {

/// How to cut trees of any size.
struct CutRule {
  enum class Kind : std::uint8_t { Clusters, PoolFactor, Height };
  Kind kind = Kind::PoolFactor;
  double value = 2;

  /// The count that a `Clusters` or `PoolFactor` rule asks of a tree, from 1 to the number of leaves.
  [[nodiscard]] constexpr std::int32_t clustersFor(std::int32_t leaves) const {
    const double asked = kind == Kind::PoolFactor ? leaves / value : value;
    return asked < 1 || leaves < 1 ? 1 : static_cast<std::int32_t>(asked < leaves ? asked : leaves);
  }

  bool operator==(const CutRule&) const = default;
};

/// Where one tree is cut: its first `merges` merges are made, which leaves `clusters` clusters.
struct Cut {
  std::int32_t merges = 0;
  std::int32_t clusters = 0;
  /// Asked for a cluster per leaf, SciPy numbers them by row and not by walking the tree.
  bool labelsByRow = false;

  bool operator==(const Cut&) const = default;
};

/// The lowest cut with at most `clusters` clusters, as SciPy's "maxclust". Tied heights can give fewer.
[[nodiscard]] Cut cutAtCount(const Linkage& tree, std::int32_t clusters);

/// Makes every merge at or below `height`, as SciPy's "distance".
[[nodiscard]] Cut cutAtHeight(const Linkage& tree, double height);

[[nodiscard]] Cut cutBy(const Linkage& tree, const CutRule& rule);

/// The height of the last merge that the cut makes, or 0.
[[nodiscard]] double heightOf(const Linkage& tree, const Cut& cut);

/// A label for each leaf: `fcluster(...) - 1`.
[[nodiscard]] std::vector<std::int32_t> leafLabels(const Linkage& tree, const Cut& cut);

/// A label for each row of a set: its protected rows keep labels of their own, and the leaves' follow.
[[nodiscard]] std::vector<std::int32_t> rowLabels(std::vector<std::int32_t> leafLabels, std::int32_t protectedRows);

}  // namespace coppice
