#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/SetView.h"
#include "tree/Linkage.h"

/// Ward by the book, in float64, sharing no code with the engine.
namespace coppice::oracle {

struct Matrix {
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::vector<double> values = std::vector<double>(static_cast<std::size_t>(rows) * columns);

  double& operator()(std::int64_t row, std::int64_t column) { return values[row * columns + column]; }
  double operator()(std::int64_t row, std::int64_t column) const { return values[row * columns + column]; }
  [[nodiscard]] SetView view() const { return {values.data(), Scalar::Float64, rows, columns}; }
};

/// Standard normal numbers that float32 holds exactly.
[[nodiscard]] Matrix randomPoints(std::int32_t rows, std::int32_t columns, unsigned seed);

[[nodiscard]] Matrix distances(const Matrix& points, Metric metric);

/// Merges the closest pair of all, again and again: cubic time.
[[nodiscard]] Linkage naiveWard(Matrix distances);

/// The first merge that is malformed or that Ward would not make, however ties are broken.
[[nodiscard]] std::optional<std::int32_t> rejectedMerge(const Linkage& tree, Matrix distances);

}  // namespace coppice::oracle
