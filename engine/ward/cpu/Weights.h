#pragma once

#include <optional>
#include <vector>

#include "core/Progress.h"
#include "core/SetView.h"
#include "ward/cpu/Memory.h"

namespace coppice {

/// Twice the squared distances between a set's rows, scaled to float32's range. It borrows its memory.
struct Weights {
  float* numbers;
  std::int32_t rows;
  std::int64_t stride;
  /// Takes distances back to the set's units.
  double unit = 1;

  [[nodiscard]] float* row(std::int64_t index) const { return numbers + index * stride; }
};

/// A set's prepared rows, laid out in panels.
struct Points {
  std::vector<float> panels;
  std::int32_t rows;
  std::int32_t columns;
  double unit;
};

[[nodiscard]] Points pointsOf(const SetView& set, Metric metric);

[[nodiscard]] double bytesOfWeights(std::int32_t rows);

/// The weights of a set that has passed inspection.
[[nodiscard]] Weights weigh(const SetView& set, Metric metric, Pages& pages, const Progress& progress);

/// The weights of a float32 matrix that nobody has inspected; none if it holds a NaN or an infinity.
[[nodiscard]] std::optional<Weights> weighUninspected(const float* distances, std::int32_t rows, Pages& pages);

}  // namespace coppice
