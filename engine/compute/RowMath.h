#pragma once

#include "core/SetView.h"

namespace coppice {

/// The largest absolute value in a row, or a NaN if the row holds one.
[[nodiscard]] double largestInRow(const SetView& set, std::int32_t row);

/// The length of a finite row. It is infinite or 0 where float32 (for float64 rows, float64) cannot hold its square.
[[nodiscard]] double lengthOfRow(const SetView& set, std::int32_t row);

/// Widens a row of float16, bfloat16 or float32 and multiplies it. Returns the sum of the results' squares.
float scaleRow(const SetView& set, std::int32_t row, float factor, float* out);

/// Writes a row of any type as float32.
void widenRow(const SetView& set, std::int32_t row, float* out);

}  // namespace coppice
