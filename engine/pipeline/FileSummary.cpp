#include "pipeline/FileSummary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace coppice {
namespace {

bool seemsUnit(const SetView& set) {
  if (set.rows == 0) return true;
  std::vector<double> numbers(set.columns);
  return std::ranges::all_of(std::array{0, set.rows / 2, set.rows - 1}, [&](std::int32_t row) {
    set.readRow(row, numbers.data());
    const double length = std::sqrt(std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0));
    // Rounding to bfloat16 moves a length by up to 0.004. Some models set the rows of punctuation to zero.
    return std::abs(length - 1) < 0.01 || length == 0;
  });
}

}  // namespace

void FileSummary::add(const LinkedBatch& batch) {
  sets += std::ssize(batch.sets);
  for (const LinkedSet& set : batch.results) {
    rows += std::ssize(set.labels);
    clusters += set.count;
    const std::int64_t protectedRows = std::ssize(set.labels) - set.tree.leaves;
    const bool asksForCount = cut.kind != CutRule::Kind::Height && set.tree.leaves > 0;
    if (asksForCount && set.count - protectedRows < cut.clustersFor(set.tree.leaves)) ++tiedSets;
  }
  hasUnitRows = hasUnitRows && std::ranges::all_of(batch.vectors, seemsUnit);
}

}  // namespace coppice
