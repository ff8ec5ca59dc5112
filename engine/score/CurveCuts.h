#pragma once

#include <vector>

#include "tree/Cut.h"

namespace coppice {

/// The curve's cuts: 12 rising pool factors, then 12 rising heights that keep about the same shares of the vectors.
/// `sampleHeights` holds the height of every merge in the trees of `sampleOfSets`, in any order, and `sampleLeaves` is
/// the number of their leaves. A sample is enough because a height only has to be near its share; what it keeps is
/// then counted exactly.
[[nodiscard]] std::vector<CutRule> curveCuts(std::vector<double> sampleHeights, std::int64_t sampleLeaves);

}  // namespace coppice
