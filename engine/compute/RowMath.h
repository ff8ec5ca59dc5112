#pragma once

#include "core/SetView.h"

namespace coppice {

/// The largest absolute value in a row, or something not finite if the row holds a NaN or an infinity.
[[nodiscard]] double largestInRow(const SetView& set, std::int32_t row);

/// Widens a row of float16, bfloat16 or float32 and multiplies it. Returns the sum of the results' squares.
float scaleRow(const SetView& set, std::int32_t row, float factor, float* out);

}  // namespace coppice
