// Arrays from a call's allocator.
#pragma once

#include <ranges>

#include "compute/cuda/Runtime.h"
#include "ward/cuda/CardLinking.h"

namespace coppice::cuda {

[[nodiscard]] inline cudaStream_t streamOf(const CardCall& call) {
  return static_cast<cudaStream_t>(call.stream);
}

template <typename T>
[[nodiscard]] T* allocate(std::int64_t count, const CardCall& call) {
  return static_cast<T*>(call.allocate(count * sizeof(T)));
}

template <typename T>
[[nodiscard]] T* allocateZeros(std::int64_t count, const CardCall& call) {
  T* array = allocate<T>(count, call);
  check(cudaMemsetAsync(array, 0, count * sizeof(T), streamOf(call)), "clear memory");
  return array;
}

/// The values are in pageable memory, so they have been read when this returns.
template <std::ranges::contiguous_range Values>
[[nodiscard]] auto* upload(const Values& values, const CardCall& call) {
  auto* array = allocate<std::ranges::range_value_t<Values>>(std::ssize(values), call);
  copyAsync(array, values.data(), std::ssize(values), streamOf(call));
  return array;
}

}  // namespace coppice::cuda
