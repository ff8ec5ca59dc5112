#include "ward/Inspect.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "compute/Parallel.h"
#include "compute/RowMath.h"
#include "ward/MatrixFault.h"

namespace coppice {
namespace {

template <typename Measure>
std::vector<double> measureRows(const SetView& set, const Progress& progress, const Measure& measure) {
  std::vector<double> values(set.rows);
  forEach(set.rows, (1 << 21) / std::max(set.columns, 1), [&](std::int32_t row) {
    progress.throwIfCancelled();
    values[row] = measure(row);
  });
  return values;
}

std::vector<double> largestOfEachRow(const SetView& set, const Progress& progress) {
  return measureRows(set, progress, [&](std::int32_t row) { return largestInRow(set, row); });
}

std::vector<double> numbersOf(const SetView& set, std::int32_t row) {
  std::vector<double> numbers(set.columns);
  set.readRow(row, numbers.data());
  return numbers;
}

/// `tops` has the largest number of each leaf, and the first leaf is row `firstRow`.
RowFacts factsOfLeaves(std::span<const double> tops, std::int32_t firstRow) {
  RowFacts facts;
  for (std::int32_t row = firstRow; const double top : tops) {
    if (top == 0 && facts.zeroRows++ == 0) facts.firstZeroRow = row;
    if (top > facts.largest) {
      facts.largest = top;
      facts.largestRow = row;
    }
    ++row;
  }
  return facts;
}

void addLengths(RowFacts& facts, const SetView& leaves, std::span<const double> tops, std::int32_t firstRow,
                const Progress& progress) {
  const std::vector<double> lengths =
      measureRows(leaves, progress, [&](std::int32_t leaf) { return lengthOfRow(leaves, leaf); });
  for (std::int32_t leaf = 0; leaf < leaves.rows; ++leaf) {
    if (tops[leaf] > 0 && lengths[leaf] < facts.shortest) {
      facts.shortest = lengths[leaf];
      facts.shortestRow = firstRow + leaf;
    }
    if (lengths[leaf] > facts.longest) {
      facts.longest = lengths[leaf];
      facts.longestRow = firstRow + leaf;
    }
  }
}

RowFacts measureLeaves(const SetView& leaves, const Recipe& recipe, std::span<const double> tops,
                       const Progress& progress) {
  RowFacts facts = factsOfLeaves(tops, recipe.protect);
  if (assumesUnitRows(recipe.metric)) addLengths(facts, leaves, tops, recipe.protect, progress);
  return facts;
}

bool leavesDiffer(const SetView& leaves, Metric metric, std::int32_t a, std::int32_t b) {
  if (metric == Metric::Precomputed) return entryAt(leaves, a, b) > 0 && entryAt(leaves, b, a) > 0;
  if (std::memcmp(leaves.row(a), leaves.row(b), leaves.columns * bytesOf(leaves.scalar)) == 0) return false;
  // 0 and -0 have other bytes.
  return numbersOf(leaves, a) != numbersOf(leaves, b);
}

std::int32_t countBlurred(const Linkage& tree, const SetView& leaves, Metric metric, double below) {
  std::vector<std::int32_t> firstLeaf(tree.leaves);
  std::iota(firstLeaf.begin(), firstLeaf.end(), 0);
  std::int32_t blurred = 0;
  for (const Merge& merge : tree.merges) {
    if (merge.height >= below) break;
    blurred += static_cast<int>(leavesDiffer(leaves, metric, firstLeaf[merge.left], firstLeaf[merge.right]));
    firstLeaf.push_back(firstLeaf[merge.left]);
  }
  return blurred;
}

}  // namespace

Findings inspect(const SetView& set, const Recipe& recipe, const Progress& progress) {
  const std::vector<double> tops = largestOfEachRow(set, progress);
  const auto bad = std::ranges::find_if_not(tops, [](double top) { return std::isfinite(top); });
  if (bad != tops.end()) {
    const auto row = static_cast<std::int32_t>(bad - tops.begin());
    return findingsOf({.nonFiniteRow = row, .hasNan = std::isnan(*bad)}, recipe.metric);
  }
  const double largest = tops.empty() ? 0 : std::ranges::max(tops);
  if (recipe.metric == Metric::Precomputed) return {matrixFault(set, largest, progress)};

  const SetView leaves = set.leaves(recipe);
  RowFacts facts = measureLeaves(leaves, recipe, std::span(tops).last(leaves.rows), progress);
  facts.isDistanceMatrix =
      set.rows == set.columns && set.rows > 2 && largest > 0 && matrixFault(set, largest, progress).empty();
  return findingsOf(facts, recipe.metric);
}

Findings inspectTree(const Linkage& tree, const SetView& set, const Recipe& recipe, const Progress& progress) {
  if (tree.merges.empty()) return {};
  const SetView leaves = set.leaves(recipe);
  // Most sets have no blurred merge, and are spared a second reading where the height does not depend on their size.
  const bool scales = blurHeight(recipe.metric, 0) != blurHeight(recipe.metric, 1);
  const double largest = scales ? std::ranges::max(largestOfEachRow(leaves, progress)) : 0;
  const TreeFacts facts{tree.leaves - 1, countBlurred(tree, leaves, recipe.metric, blurHeight(recipe.metric, largest))};
  if (facts.blurredMerges == 0) return {};
  return findingsOf(facts, measureLeaves(leaves, recipe, largestOfEachRow(leaves, progress), progress), recipe.metric);
}

}  // namespace coppice
