#pragma once

#include <optional>
#include <vector>

#include "core/Progress.h"
#include "core/SetView.h"
#include "ward/cpu/Kernels.h"
#include "ward/cpu/Pages.h"
#include "ward/cpu/Pairing.h"

namespace coppice {

/// The squared distances between a set's rows, scaled to float32's range. It borrows its memory.
struct Squares {
  float* numbers;
  std::int32_t rows;
  std::int64_t stride;
  /// Takes distances back to the set's units.
  double unit = 1;
  /// For a set small enough to be rewritten, room for a second matrix and for `panelWidth` more rows.
  float* spare = nullptr;
  /// Holds each row's nearest, for the first round of rewriting. Larger sets do not use it.
  Pairing pairing;

  [[nodiscard]] float* row(std::int64_t index) const { return numbers + index * stride; }
  [[nodiscard]] kernels::Matrix matrix() const { return {numbers, stride, rows}; }
};

/// A set's prepared rows, laid out in panels.
struct PreparedRows {
  std::vector<float> panels;
  std::int32_t rows;
  std::int32_t columns;
  double unit;
};

[[nodiscard]] PreparedRows preparedRowsOf(const SetView& set, Metric metric, const Progress& progress = {});

/// An odd number of cache lines, so that a column does not crowd into a few cache sets.
[[nodiscard]] constexpr std::int64_t strideFor(std::int64_t rows) {
  return kernels::padded(rows) + 16;
}

[[nodiscard]] double bytesOfSquares(std::int32_t rows);

/// The squares of a set that has passed inspection.
[[nodiscard]] Squares squaresOf(const SetView& set, Metric metric, Pages& pages, const Progress& progress);

/// The squares of a float32 matrix that nobody has inspected; none if it holds a NaN or an infinity.
[[nodiscard]] std::optional<Squares> squaresOfUninspected(const float* distances, std::int32_t rows, Pages& pages,
                                                          const Progress& progress);

}  // namespace coppice
