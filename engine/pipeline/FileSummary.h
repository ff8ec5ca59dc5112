#pragma once

#include "pipeline/LinkSets.h"

namespace coppice {

/// What a run of `link` or `pool` wrote.
struct FileSummary {
  std::int64_t sets = 0;
  std::int64_t rows = 0;
  std::int64_t clusters = 0;
  /// Bad sets, which the figures above do not count.
  std::int64_t skipped = 0;
  /// Sets in which tied heights left fewer clusters than the cut asked for.
  std::int64_t tiedSets = 0;
  /// Whether the rows have length 1, judged by three rows of each set.
  bool hasUnitRows = true;
  /// A budget has become a height here.
  CutRule cut;
  EngineStatus engine;

  /// Counts sets that were cut by `cut`.
  void add(const LinkedBatch& batch);
};

}  // namespace coppice
