#pragma once

#include "core/Progress.h"
#include "ward/cpu/GrowingTree.h"
#include "ward/cpu/Space.h"

namespace coppice {

/// Merges a space, whose slots hold the tree's tops, down to one cluster.
void mergeAll(Space& space, GrowingTree& tree, const Progress& progress);

}  // namespace coppice
