#pragma once

#include "pipeline/Screening.h"

namespace coppice {

/// Links every set of the source, and keeps the trees in memory: 24 bytes for each row.
[[nodiscard]] StoredResult linkIntoMemory(const Source& source, const FileJob& job, EngineStatus& engine,
                                          const Progress& progress);

/// The height that meets the budget, for these trees of the source.
[[nodiscard]] CutRule cutForBudget(const Source& source, const Budget& budget, const StoredResult& trees);

}  // namespace coppice
