#pragma once

#include <span>
#include <string>

#include "tree/Linkage.h"

namespace coppice {

/// Throws `Error` unless `matrix` is a linkage. `lines` says where each row stands in a text file.
[[nodiscard]] Linkage checkedTree(std::span<const double> matrix, const std::string& place,
                                  std::span<const std::int64_t> lines = {});

/// Makes SciPy's linkage of a tree that has no sizes, in rows of two ids, a height and a place for the size. MATLAB
/// counts all ids from 1; R's `hclust` counts leaves from -1 down and merges from 1 up. Returns false if the ids are
/// neither's.
[[nodiscard]] bool convertFromMatlabOrR(std::span<double> matrix);

}  // namespace coppice
