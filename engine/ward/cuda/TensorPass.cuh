// The first pass over sets of narrow 16-bit rows that are too large to start on chip. Tensor cores compute their
// distances faster than memory can hold and return them, so these are computed twice and never stored: once to choose
// the pairs, and once to write the matrix of the merged clusters.
#pragma once

#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

/// Finds each row's candidates.
void scanLeaves(const MatrixJob& job, cudaStream_t stream);

/// Writes the matrix that the first pass has planned, and finds each of its rows' candidates.
void mergeLeaves(const MatrixJob& job, cudaStream_t stream);

}  // namespace coppice::cuda
