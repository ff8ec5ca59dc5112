#include "score/cpu/DocumentPlan.h"

#include <algorithm>
#include <bit>

#include "score/Clusters.h"

namespace coppice {
namespace {

/// For each number of merges, the first stop that makes that many or more.
std::vector<std::int32_t> firstStops(std::span<const std::int32_t> stopMerges, std::size_t merges) {
  std::vector<std::int32_t> first(merges + 2);
  std::int32_t stop = 0;
  for (std::int32_t made = 0; made < std::ssize(first); ++made) {
    while (stop < std::ssize(stopMerges) && stopMerges[stop] < made) ++stop;
    first[made] = stop;
  }
  return first;
}

void enterRun(DocumentPlan::Sum& sum, std::int32_t first, std::int32_t end, std::int32_t stops) {
  if (first >= end) return;
  const auto power = static_cast<std::int32_t>(std::bit_width(static_cast<std::uint32_t>(end - first))) - 1;
  sum.firstEntry = power * stops + first;
  sum.secondEntry = power * stops + end - (1 << power);
}

}  // namespace

DocumentPlan::DocumentPlan(const Document& document, std::span<const std::int32_t> stopMerges, double lengthPower)
    : stops(static_cast<std::int32_t>(stopMerges.size())), rowsAtStop(stops) {
  const std::int32_t ownRows = document.vectors.rows;
  const std::size_t columns = document.vectors.columns;
  const std::int32_t protectedRows = document.protectedRows();
  const std::vector<std::int32_t> absorbed = mergesToAbsorb(*document.tree, protectedRows);
  const std::vector<std::int32_t> firstStop = firstStops(stopMerges, document.tree->merges.size());
  const auto multiply = [&](std::span<const double> vector) {
    vectors.insert(vectors.end(), vector.begin(), vector.end());
    return multiplied++;
  };

  vectors.reserve((ownRows + rowsInStep) * columns);
  std::vector<std::pair<std::size_t, std::int32_t>> cancelling;
  forEachCluster(document, stopMerges.empty() ? 0 : stopMerges.back(), lengthPower, [&](const Cluster& cluster) {
    const auto scale = static_cast<float>(cluster.scale);
    if (cluster.slot < ownRows) return rows.push_back({multiply(cluster.sum), scale});
    if (cluster.cancels) cancelling.emplace_back(sums.size(), multiply(cluster.sum));
    const Merge& merge = document.tree->merges[sums.size()];
    Sum& sum = sums.emplace_back(Sum{protectedRows + merge.left, protectedRows + merge.right, scale, -1, -1});
    enterRun(sum, firstStop[sums.size()], firstStop[absorbed[cluster.slot]], stops);
  });

  const std::int32_t zeros = multiplied;
  multiplied = (multiplied + (cancelling.empty() ? 0 : 1) + rowsInStep - 1) / rowsInStep * rowsInStep;
  vectors.resize(multiplied * columns);
  const auto productOf = [&](std::int32_t slot) { return slot < ownRows ? slot : slot - ownRows + multiplied; };
  for (Sum& sum : sums) {
    sum.left = productOf(sum.left);
    sum.right = productOf(sum.right);
  }
  for (const auto& [merge, product] : cancelling) {
    sums[merge].left = product;
    sums[merge].right = zeros;
  }

  const auto endOf = [&](const Row& row) { return firstStop[absorbed[row.product]]; };
  std::ranges::sort(rows, std::greater(), endOf);
  for (std::int32_t stop = 0; stop < stops; ++stop) {
    const auto merged = std::ranges::partition_point(rows, [&](const Row& row) { return endOf(row) > stop; });
    rowsAtStop[stop] = static_cast<std::int32_t>(merged - rows.begin());
  }
}

}  // namespace coppice
