#pragma once

#include "cli/Options.h"
#include "pipeline/ScoreFile.h"

/// What `score` and `pool --keep-quality` share.
namespace coppice {

struct SearchRequest {
  /// Empty to let probes stand in.
  std::string queries;
  std::string queryDataset;
  std::string queryLengths;
  std::string judgements;
  std::int32_t top = 10;
};

/// --queries, --query-dataset, --query-lengths, --qrels, --top
void addSearchOptions(CLI::App& command, SearchRequest& request);

/// Reads the queries or takes the probes, and says how. Throws if one of `outputs` is a file that it reads.
[[nodiscard]] Search searchFor(const Source& documents, const SearchRequest& request, const Settings& settings,
                               std::span<const std::filesystem::path> outputs, const Progress& progress);

/// Scores the curve, and says which of its cuts is the smallest that keeps `share` of the quality. Throws if none does.
[[nodiscard]] CutRule cutKeepingQuality(const Source& documents, const Search& search, const Settings& settings,
                                        double share, const Progress& progress);

}  // namespace coppice
