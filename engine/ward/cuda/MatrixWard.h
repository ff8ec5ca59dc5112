#pragma once

#include <optional>

#include "core/Progress.h"
#include "ward/cuda/HalfRows.h"
#include "ward/cuda/Workspace.h"

namespace coppice::cuda {

/// The most rows, up to `wanted`, whose triangle fits in the card's shared memory.
[[nodiscard]] std::int32_t rowsThatFitOnChip(const Card& card, std::int32_t wanted);

/// Takes from `memory` what `linkMatrices` needs. Distances that may be overwritten, and whose stride is
/// `paddedWidth(capacity)`, can be given as `spentDistances` to save a third of the memory.
[[nodiscard]] Workspace carveMatrixWorkspace(Carver& memory, std::int64_t sets, std::int32_t capacity,
                                             const Tuning& tuning, std::optional<float*> spentDistances = std::nullopt);

/// Links and cuts a batch of distance matrices in the order of `stream`. It waits for the stream only where sets have
/// more than `tuning.unwatchedRows` rows.
void linkMatrices(const Batch& batch, const Matrices& distances, const Workspace& work, const Tuning& tuning,
                  cudaStream_t stream, const Progress& progress = {});

/// Takes from `memory` what `linkHalfRows` needs on the current card.
[[nodiscard]] Workspace carveTensorWorkspace(Carver& memory, std::int64_t sets, std::int32_t capacity,
                                             const HalfRows& rows, const Tuning& tuning, const Card& card);

/// As `linkMatrices`, but computes the distances on tensor cores as it goes.
void linkHalfRows(const Batch& batch, const HalfRows& rows, const Workspace& work, const Tuning& tuning,
                  cudaStream_t stream, const Progress& progress);

}  // namespace coppice::cuda
