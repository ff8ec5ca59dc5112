#pragma once

#include <vector>

#include "ward/cpu/GrowingTree.h"
#include "ward/cpu/Squares.h"

namespace coppice {

/// Merges all reciprocal pairs at once and writes the smaller matrix, round after round. That touches each distance
/// several times, but with whole vectors and no branches, which wins while the matrix is in the cache.
///
/// It stops at a round with too few pairs, and leaves in its arguments the clusters that remain.
void mergeByRewriting(Squares& squares, std::vector<float>& sizes, GrowingTree& tree);

}  // namespace coppice
