#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "core/SetView.h"

namespace coppice::cuda::scoring {

/// Eight neighbouring numbers of one row.
template <typename Number>
struct alignas(16) OctetOf {
  static constexpr int size = 8;

  Number values[size];
};

using Octet = OctetOf<float>;

/// The numbers from `column` on, which are stored as `Number`. Past the end of the row they are 0.
template <typename Number, typename Value = float>
__device__ OctetOf<Value> readOctetOf(const SetView& set, int row, int column) {
  using Stored = OctetOf<Number>;
  const Number* start = static_cast<const Number*>(set.data) + row * set.stride + column;
  OctetOf<Value> octet{};
  if (column + Octet::size <= set.columns && reinterpret_cast<std::uintptr_t>(start) % alignof(Stored) == 0) {
    const Stored stored = *reinterpret_cast<const Stored*>(start);
#pragma unroll
    for (int i = 0; i < Octet::size; ++i) octet.values[i] = static_cast<Value>(stored.values[i]);
    return octet;
  }
#pragma unroll
  for (int i = 0; i < Octet::size; ++i) {
    if (column + i < set.columns) octet.values[i] = static_cast<Value>(start[i]);
  }
  return octet;
}

/// The same for a set of any type, widened or rounded to float32.
__device__ inline Octet readOctet(const SetView& set, int row, int column) {
  if (set.scalar == Scalar::Float16) return readOctetOf<__half>(set, row, column);
  if (set.scalar == Scalar::Float32) return readOctetOf<float>(set, row, column);
  if (set.scalar == Scalar::BFloat16) return readOctetOf<__nv_bfloat16>(set, row, column);
  return readOctetOf<double>(set, row, column);
}

}  // namespace coppice::cuda::scoring
