#pragma once

#include <functional>

#include "pipeline/compare/MatchTrees.h"
#include "ward/Linker.h"

namespace coppice {

struct ComparedSet {
  SetIndex set = 0;
  /// Nothing for a set that has a fault.
  std::optional<Comparison> comparison;
  std::string fault;
  std::vector<std::string> warnings;
};

/// Links each set that has a tree in `theirs` and compares the two. `deliver` runs on the calling thread, in the order
/// of the sets. Throws `Cancelled`, `Error`, or whatever `deliver` throws.
void compareSets(const Source& source, const TreesBySet& theirs, const Recipe& recipe, const EngineOptions& engine,
                 const std::function<void(const ComparedSet&)>& deliver, const Progress& progress = {});

}  // namespace coppice
