// What the lanes of a warp work out together.
#pragma once

#include "compute/cuda/Runtime.h"

namespace coppice::cuda {

__device__ inline int laneIndex() {
  return threadIdx.x % warpLanes;
}

/// The shuffle shows the compiler that all lanes agree, which saves registers and makes their branches cheaper.
__device__ inline int warpIndex() {
  return static_cast<int>(__shfl_sync(allLanes, threadIdx.x / warpLanes, 0));
}

/// The aligned run of `Lanes` lanes that this one belongs to, as a mask.
template <int Lanes>
__device__ unsigned teamMask() {
  return allLanes >> (warpLanes - Lanes) << (laneIndex() & -Lanes);
}

/// The sum over each aligned run of `Lanes` lanes, in every one of them. All lanes of the mask must call it.
template <int Lanes, typename Number>
__device__ Number sumOverLanes(Number value, unsigned mask = allLanes) {
#pragma unroll
  for (int step = Lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(mask, value, step);
  return value;
}

template <int Lanes, typename Number>
__device__ Number maxOverLanes(Number value, unsigned mask = allLanes) {
#pragma unroll
  for (int step = Lanes / 2; step > 0; step /= 2) value = max(value, __shfl_xor_sync(mask, value, step));
  return value;
}

__device__ inline unsigned sumOverWarp(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(allLanes, value);
#else
  return sumOverLanes<warpLanes>(value);
#endif
}

}  // namespace coppice::cuda
