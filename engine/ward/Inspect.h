#pragma once

#include "core/Progress.h"
#include "core/SetView.h"
#include "tree/Linkage.h"
#include "ward/Findings.h"

/// The host's way of measuring what `Findings.h` judges.
namespace coppice {

/// Reads every number of a set, protected rows included. Under `precomputed` the set is square.
[[nodiscard]] Findings inspect(const SetView& set, const Recipe& recipe, const Progress& progress = {});

/// Looks for what float32 lost in linking a set that passed `inspect`. `set` still has its protected rows.
[[nodiscard]] Findings inspectTree(const Linkage& tree, const SetView& set, const Recipe& recipe,
                                   const Progress& progress = {});

}  // namespace coppice
