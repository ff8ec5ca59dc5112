#pragma once

#include "ward/cuda/Batch.h"

namespace coppice::cuda {

/// Sets of up to this many leaves are labelled in shared memory.
inline constexpr int leavesLabelledOnChip = 1400;

/// Writes the labels for the batch's trees. If any set has more leaves than `leavesLabelledOnChip`, `scratch` has
/// `labellingBytesPerRow` for every row.
void labelStoredTrees(const Batch& batch, std::byte* scratch, cudaStream_t stream);

}  // namespace coppice::cuda
