#pragma once

#include <cstddef>
#include <cstdint>

#include "core/Metric.h"

namespace coppice {

inline constexpr std::int64_t maxRows = 2'097'152;
inline constexpr std::int64_t maxDimensions = 65'536;

/// How a number is held in memory, in the machine's byte order.
enum class Scalar : std::uint8_t { Float16, BFloat16, Float32, Float64 };

[[nodiscard]] constexpr std::size_t bytesOf(Scalar scalar) {
  if (scalar == Scalar::Float64) return 8;
  return scalar == Scalar::Float32 ? 4 : 2;
}

/// One set, borrowed: a vector in each row or, under `precomputed`, a square matrix of distances.
struct SetView {
  const void* data = nullptr;
  Scalar scalar = Scalar::Float32;
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  /// Numbers from the start of one row to the start of the next.
  std::int64_t stride = columns;

  [[nodiscard]] const std::byte* row(std::int32_t index) const {
    return static_cast<const std::byte*>(data) + static_cast<std::size_t>(index * stride) * bytesOf(scalar);
  }

  /// Widens one row into `out`, which holds `columns` numbers. Only float64 into float loses bits.
  void readRow(std::int32_t index, float* out) const;
  void readRow(std::int32_t index, double* out) const;

  /// The part that becomes the leaves of the tree: the set less its protected rows.
  [[nodiscard]] SetView leaves(const Recipe& recipe) const;
};

}  // namespace coppice
