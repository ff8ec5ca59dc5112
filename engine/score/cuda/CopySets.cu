#include "score/cuda/Kernels.h"

namespace coppice::cuda::scoring {
namespace {

/// A block for each set. Every type of number is a whole number of 16-bit words.
__global__ void copyWords(const SetCopy* copies) {
  const auto [set, to] = copies[blockIdx.x];
  const std::int64_t wordsPerNumber = bytesOf(set.scalar) / sizeof(std::uint16_t);
  const std::int64_t wordsPerRow = set.columns * wordsPerNumber;
  for (std::int64_t i = threadIdx.x; i < set.rows * wordsPerRow; i += blockDim.x) {
    const std::int64_t from = i / wordsPerRow * set.stride * wordsPerNumber + i % wordsPerRow;
    static_cast<std::uint16_t*>(to)[i] = static_cast<const std::uint16_t*>(set.data)[from];
  }
}

}  // namespace

void copySets(const SetCopy* copies, std::int32_t count, cudaStream_t stream) {
  copyWords<<<count, 512, 0, stream>>>(copies);
  check(cudaGetLastError(), "start gathering rows");
}

}  // namespace coppice::cuda::scoring
