#pragma once

#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

/// For sets of 16-bit rows that fit on chip: computes their triangles straight into shared memory, or takes those of
/// `computeWideDistances`, and merges them down to `tuning.handOverRows` clusters. The result stands where a first pass
/// would have left it.
void runFirstRounds(const MatrixJob& job, const Card& card, cudaStream_t stream);

}  // namespace coppice::cuda
