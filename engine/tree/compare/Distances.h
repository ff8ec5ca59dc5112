#pragma once

#include <algorithm>
#include <vector>

#include "core/Progress.h"
#include "core/SetView.h"

namespace coppice {

/// One triangle of a set's distance matrix, in float64.
struct Distances {
  std::int32_t rows = 0;
  /// In multiples of `unit`.
  std::vector<double> values;
  /// The length that rounding is judged against, in the set's units: the largest distance, or 1 for `cosine`.
  double unit = 1;

  /// `a` and `b` differ.
  [[nodiscard]] double& between(std::int64_t a, std::int64_t b) {
    const std::int64_t row = std::max(a, b);
    return values[row * (row - 1) / 2 + std::min(a, b)];
  }
};

/// The set is finite and, under `precomputed`, square.
[[nodiscard]] Distances distancesOf(const SetView& set, Metric metric, const Progress& progress = {});

}  // namespace coppice
