#pragma once

#include "pipeline/LinkFile.h"
#include "pipeline/compare/ComparisonCsv.h"
#include "pipeline/compare/MatchTrees.h"

namespace coppice {

/// Links each set that has a tree in `theirs` and compares the two. The job gives the recipe, the engine and what to do
/// about bad sets. Throws `Cancelled` or `Error`.
[[nodiscard]] Comparisons compareSets(const Source& source, const TreesBySet& theirs, const FileJob& job,
                                      const Progress& progress = {});

}  // namespace coppice
