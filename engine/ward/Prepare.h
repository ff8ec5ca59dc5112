#pragma once

#include "core/Progress.h"
#include "core/SetView.h"

namespace coppice {

/// What a back end does with prepared rows. All metrics come down to these three.
enum class Geometry : std::uint8_t {
  /// The distance is `clip(1 - x·y, 0, 2)`. Rows have length 1 or 0, except that `dot` leaves them as stored.
  Cosine,
  /// The distance is the root of the summed squared differences.
  Euclidean,
  /// Rows are distances, none negative, symmetric up to rounding.
  Matrix,
};

[[nodiscard]] Geometry geometryOf(Metric metric);

/// The width of a set's prepared rows.
[[nodiscard]] std::int32_t preparedColumns(std::int32_t rows, std::int32_t columns, Metric metric);

/// Writes a set that passed inspection as float32 rows, `stride` apart and zero past their width. They are scaled so
/// that squares do not overflow. Equal rows stay equal. Returns the factor that takes heights back to the set's units.
double prepare(const SetView& set, Metric metric, float* out, std::int64_t stride, const Progress& progress = {});

}  // namespace coppice
