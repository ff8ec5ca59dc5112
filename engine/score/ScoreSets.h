#pragma once

#include "pool/PoolSets.h"
#include "score/Report.h"

/// Linking and scoring sets that are in memory, on the host or on the card.
namespace coppice {

struct ScoreJob : PoolJob {
  /// Scores the curve's cuts in place of the job's own.
  bool wholeCurve = true;

  /// A pool factor of 1 merges nothing.
  [[nodiscard]] bool needsTrees() const { return wholeCurve || budget || cut != CutRule{CutRule::Kind::PoolFactor, 1}; }
};

struct ScoredSets {
  std::vector<CutRule> cuts;
  Rankings rankings;
  std::vector<std::string> warnings;
};

/// The sets are the search's documents, and are as wide as its queries. They are linked and scored a batch at a time,
/// on either back end. Throws `Cancelled`, or an `Error` that names the set.
[[nodiscard]] ScoredSets scoreOnHost(std::span<const SetView> sets, const Search& search, const ScoreJob& job,
                                     const EngineOptions& engine, const Progress& progress);

/// The same for rows in card memory. Without judgements the rankings are only as deep as the search's `top`.
[[nodiscard]] ScoredSets scoreOnCard(std::span<const SetView> sets, const Search& search, const ScoreJob& job,
                                     const CardCall& call);

}  // namespace coppice
