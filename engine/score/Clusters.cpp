#include "score/Clusters.h"

#include <cmath>
#include <memory>

namespace coppice {
namespace {

/// A sum this much shorter than its rows (as squared lengths) magnifies their rounding errors eight times.
constexpr double cancellingShare = 1.0 / 64;

double squaredLength(const double* vector, std::size_t columns) {
  double squares = 0;
#pragma omp simd reduction(+ : squares) simdlen(8)
  for (std::size_t i = 0; i < columns; ++i) squares += vector[i] * vector[i];
  return squares;
}

double scaleOf(double squaredSum, double size, double lengthPower) {
  if (lengthPower == 0) return 1 / size;
  return squaredSum > 0 ? std::pow(squaredSum / (size * size), -lengthPower / 2) / size : 0;
}

}  // namespace

void forEachCluster(const Document& document, std::int32_t merges, double lengthPower,
                    const std::function<void(const Cluster&)>& visit) {
  const std::int32_t rows = document.vectors.rows;
  const std::size_t columns = document.vectors.columns;
  // A merge adds its right half into its left half's memory, so there are never more sums than rows.
  const auto memory = std::make_unique_for_overwrite<double[]>(rows * columns);
  std::vector<double*> sums(rows + merges);
  std::vector<double> squaredRows(rows + merges);

  for (std::int32_t row = 0; row < rows; ++row) {
    sums[row] = &memory[row * columns];
    document.vectors.readRow(row, sums[row]);
    squaredRows[row] = squaredLength(sums[row], columns);
    visit({row, {sums[row], columns}, scaleOf(squaredRows[row], 1, lengthPower)});
  }
  for (std::int32_t slot = rows; slot < rows + merges; ++slot) {
    const Merge& merge = document.tree->merges[slot - rows];
    const std::int32_t left = document.protectedRows() + merge.left;
    const std::int32_t right = document.protectedRows() + merge.right;
    double* sum = sums[slot] = sums[left];
    const double* other = sums[right];
#pragma omp simd
    for (std::size_t i = 0; i < columns; ++i) sum[i] += other[i];
    squaredRows[slot] = squaredRows[left] + squaredRows[right];
    const double squaredSum = squaredLength(sum, columns);
    const bool cancels = squaredSum < cancellingShare * squaredRows[slot];
    visit({slot, {sum, columns}, scaleOf(squaredSum, merge.size, lengthPower), cancels});
  }
}

std::vector<std::int32_t> mergesToAbsorb(const Linkage& tree, std::int32_t protectedRows) {
  const auto merges = static_cast<std::int32_t>(tree.merges.size());
  std::vector<std::int32_t> absorbed(protectedRows + tree.nodes(), merges + 1);
  for (std::int32_t i = 0; i < merges; ++i) {
    absorbed[protectedRows + tree.merges[i].left] = absorbed[protectedRows + tree.merges[i].right] = i + 1;
  }
  return absorbed;
}

}  // namespace coppice
