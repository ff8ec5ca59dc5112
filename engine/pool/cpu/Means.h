#pragma once

#include <span>

#include "pool/Pooling.h"

namespace coppice {

/// Writes one vector for each cluster to `vectors`, in label order: `[clusters, set.columns]` of `pooling.type`.
/// Returns false if the type cannot hold one of them, or a row is not finite. It runs on the calling thread.
[[nodiscard]] bool poolClusters(const SetView& set, std::span<const std::int32_t> labels, std::int32_t clusters,
                                const Pooling& pooling, void* vectors);

}  // namespace coppice
