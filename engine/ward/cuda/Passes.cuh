#pragma once

#include "core/Progress.h"
#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

void clearStates(const MatrixJob& job, cudaStream_t stream);

/// Finds what the first pass needs: each row's candidates and each set's largest distance.
void scanDistances(const MatrixJob& job, const Card& card, cudaStream_t stream);

/// Shrinks the batch's large sets with the whole card. Each pass pairs off most clusters and writes a smaller matrix.
///
/// Rounding can make a matrix differ across its diagonal, so a pass may find too few pairs. The set is then left as it
/// is: finishing works at any size and always makes progress.
void runPasses(const MatrixJob& job, const Card& card, cudaStream_t stream, const Progress& progress);

}  // namespace coppice::cuda
