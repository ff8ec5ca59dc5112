#pragma once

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

[[nodiscard]] double bytesOfWeights(std::int32_t rows);

/// The weights of a set that has passed inspection.
[[nodiscard]] Weights weigh(const SetView& set, Metric metric, Pages& pages, const Progress& progress);

}  // namespace coppice
