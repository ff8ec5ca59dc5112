#pragma once

#include "pipeline/Settings.h"
#include "score/QueryScores.h"
#include "score/Report.h"

namespace coppice {

struct ScoreJob {
  /// Its cut and budget are not used.
  Settings settings;
  /// Empty asks for the whole curve.
  std::vector<CutRule> cuts;
  /// Hears whole sentences, on the calling thread.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

struct ScoredFile {
  ScoreReport report;
  /// The sets that were scored; bad ones may have been left out.
  std::int64_t sets = 0;
  /// What scored them.
  EngineStatus engine;
};

/// Reads, links and scores a file in one stream, keeping no tree. Throws `Cancelled` or `Error`.
[[nodiscard]] ScoredFile scoreFile(const Source& source, const Search& search, const ScoreJob& job,
                                   const Progress& progress = {});

/// The height that meets the budget of the settings. It links every set, and keeps no tree.
[[nodiscard]] CutRule linkForBudgetCut(const Source& source, const Settings& settings, const Progress& progress = {});

/// The report of `scoreFile` from a complete forest, linking nothing. Bad sets are left out.
[[nodiscard]] ScoreReport scoreForest(const Source& source, const Forest& forest, const Search& search,
                                      const ScoreJob& job, const Progress& progress = {});

/// Reads the file once, so that one query can then be ranked at any cut of a complete forest.
[[nodiscard]] QueryScores scoreQuery(const Source& source, const Forest& forest, const Search& search,
                                     std::int32_t query, const ScoreJob& job, const Progress& progress = {});

}  // namespace coppice
