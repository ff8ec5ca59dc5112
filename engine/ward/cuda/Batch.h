#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "tree/Cut.h"

namespace coppice::cuda {

__host__ __device__ constexpr std::int64_t divideUp(std::int64_t value, std::int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

/// Rows of our own matrices start on a 32-byte sector.
__host__ __device__ constexpr std::int32_t paddedWidth(std::int32_t columns) {
  return static_cast<std::int32_t>(divideUp(columns, 8) * 8);
}

/// Sets on the card and the room for their results. Every array gives each set the room of `capacity` rows.
struct Batch {
  std::int64_t sets = 0;
  std::int32_t capacity = 0;
  /// Each set's rows; null when all have `capacity`.
  const std::int32_t* rows = nullptr;
  /// What each set's heights are multiplied by; null for 1.
  const double* heightFactors = nullptr;
  CutRule cut;

  double* trees = nullptr;
  /// Null when no cut is wanted.
  std::int32_t* labels = nullptr;
  std::int32_t* counts = nullptr;

  [[nodiscard]] __host__ __device__ std::int32_t rowsOf(std::int64_t set) const {
    return rows != nullptr ? rows[set] : capacity;
  }
};

/// One matrix for each set of a batch, with `capacity` rows that lie `stride` numbers apart.
struct Matrices {
  const float* values = nullptr;
  std::int32_t stride = 0;
};

}  // namespace coppice::cuda
