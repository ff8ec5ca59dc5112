#pragma once

#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

/// The most rows, up to `wanted`, whose triangle fits in the card's shared memory.
[[nodiscard]] std::int32_t rowsThatFitOnChip(const Card& card, std::int32_t wanted);

/// A block for each set merges what the passes left, then sorts, numbers and cuts the tree.
void finishSets(const MatrixJob& job, const Card& card, cudaStream_t stream);

/// Sorts, numbers and cuts trees whose joins are all in the workspace.
void numberSets(const Batch& batch, const Workspace& work, cudaStream_t stream);

}  // namespace coppice::cuda
