#pragma once

#include <span>

#include "core/SetView.h"

namespace coppice {

/// Writes the mean of each cluster's rows to `means`, in label order. With `normalize`, all but zero get length 1.
void poolClusters(const SetView& set, std::span<const std::int32_t> labels, std::int32_t clusters, bool normalize,
                  float* means);

}  // namespace coppice
