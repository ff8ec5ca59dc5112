#pragma once

#include "ward/cuda/HalfRows.h"
#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

/// For the sets that are too large to start on chip: writes their distances and finds each row's candidates.
void fillAndScan(const MatrixJob& job, const HalfRows& rows, float* distances, cudaStream_t stream);

/// For the other sets: computes their triangles straight into shared memory and merges them down to
/// `tuning.handOverRows` clusters. The result stands where a first pass would have left it.
void runFirstRounds(const MatrixJob& job, const HalfRows& rows, const Card& card, cudaStream_t stream);

}  // namespace coppice::cuda
