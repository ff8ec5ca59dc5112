#pragma once

#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

inline constexpr int mostThreads = 1024;

/// The block for a kernel that runs rounds on up to `mostLive` clusters of each set in shared memory.
struct BlockShape {
  BlockShape(const MatrixJob& job, std::int32_t mostLive, const Card& card);

  int threads;
  int sharedBytes;
};

/// A block for each set merges what the passes left, then sorts, numbers and cuts the tree.
void finishSets(const MatrixJob& job, const Card& card, cudaStream_t stream);

/// Sorts, numbers and cuts trees whose joins are all in the workspace.
void numberSets(const Batch& batch, const Workspace& work, cudaStream_t stream);

}  // namespace coppice::cuda
