#pragma once

#include "core/Progress.h"
#include "tree/Linkage.h"
#include "ward/cpu/Space.h"

namespace coppice {

/// Merges a space of one leaf or more down to one cluster. Heights are multiplied by `unit`.
[[nodiscard]] Linkage mergeAll(Space& space, std::int32_t leaves, double unit, const Progress& progress);

}  // namespace coppice
