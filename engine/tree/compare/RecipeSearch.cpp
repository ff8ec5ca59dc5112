#include "tree/compare/RecipeSearch.h"

#include <algorithm>

namespace coppice {
namespace {

/// A guess is not worth a matrix of more than 1 GiB.
constexpr std::int32_t mostLeavesForGuessOnMatrix = 16'384;

}  // namespace

std::optional<Making> findMaking(const ForeignTree& theirs, const SetView& set, const Recipe& tried,
                                 const Progress& progress) {
  auto metrics = allMetrics;
  std::ranges::stable_partition(metrics, [&](Metric metric) { return metric == tried.metric; });
  for (const Metric metric : metrics) {
    if (metric == Metric::Precomputed && set.rows != set.columns) continue;
    const Recipe recipe{metric, set.rows - theirs.tree.leaves};
    for (const Method method : allMethods) {
      if (method == Method::Ward && recipe == tried) continue;
      const std::int32_t leaves = theirs.tree.leaves;
      if (leaves > mostLeavesForGuessOnMatrix && replayNeedsMatrix(leaves, metric, method)) continue;
      const RejectedMerge rejected = replay(theirs.tree, set.leaves(recipe), metric, method, theirs.printed, progress);
      if (!rejected) return Making{recipe, method};
      // The first merge joins two leaves, which every method does alike.
      if (*rejected == 0) break;
    }
  }
  return std::nullopt;
}

}  // namespace coppice
