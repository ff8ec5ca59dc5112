#pragma once

#include "core/SetIndex.h"
#include "ward/cuda/CardLinking.h"

namespace coppice::cuda {

/// Queues each cluster's mean, divided by its length to `lengthPower`, in the sets' own type. `offsets` is in host
/// memory and says where each set's means go. Only a power above 1 can make a vector too large for its type; the call
/// then waits, and returns the first set that has one.
[[nodiscard]] std::optional<SetIndex> takeMeans(std::span<const SetView> sets, const CardForest& forest,
                                                std::span<const std::int64_t> offsets, double lengthPower,
                                                void* vectors, const CardCall& call);

}  // namespace coppice::cuda
