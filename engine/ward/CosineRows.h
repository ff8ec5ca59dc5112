#pragma once

#include <cstdint>
#include <vector>

#include "core/Progress.h"

namespace coppice {

/// For the rows X, points of width `min(rows, columns)` that lie as far apart as the rows of `1 - XXᵀ`.
/// Equal rows give equal points.
[[nodiscard]] std::vector<double> cosineRowPoints(const std::vector<double>& numbers, std::int32_t rows,
                                                  std::int32_t columns, const Progress& progress);

}  // namespace coppice
