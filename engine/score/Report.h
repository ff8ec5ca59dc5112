#pragma once

#include "score/Quality.h"
#include "tree/Cut.h"

namespace coppice {

/// The size and search quality of the corpus at one cut, or unpooled.
struct CutQuality {
  /// Nothing for the unpooled corpus.
  std::optional<CutRule> cut;
  std::int64_t vectors = 0;
  std::int64_t bytes = 0;
  /// Means over the queries. nDCG and recall are over the judged ones, and are missing without judgements.
  double overlap = 1;
  std::optional<double> ndcg;
  std::optional<double> recall;
  /// The 95% intervals of the mean change from unpooled, paired by query.
  Interval overlapChange;
  std::optional<Interval> ndcgChange;
  std::vector<QueryQuality> queries;

  /// What cuts are judged by: nDCG where there are judgements, otherwise the overlap.
  [[nodiscard]] double quality() const { return ndcg.value_or(overlap); }
  [[nodiscard]] Interval qualityChange() const { return ndcgChange.value_or(overlapChange); }
};

/// What the command, Python and the window all show.
struct ScoreReport {
  std::int32_t judged = 0;
  std::int32_t top = 0;
  /// Probes stood in for queries.
  bool isEstimate = false;
  CutQuality unpooled;
  std::vector<CutQuality> cuts;
  /// `cuts[i]` is level 1 + i.
  Rankings rankings;
};

/// The bytes of one vector as it is stored now, and as `pool` would store it.
struct VectorBytes {
  std::int64_t unpooled = 0;
  std::int64_t pooled = 0;
};

[[nodiscard]] ScoreReport reportOf(const Search& search, std::span<const CutRule> cuts, Rankings rankings,
                                   const VectorBytes& bytes);

/// The report without its rankings and its figures for single queries, as one JSON object.
[[nodiscard]] std::string jsonOf(const ScoreReport& report);

/// The report's cuts of one kind, by rising number of vectors.
[[nodiscard]] std::vector<const CutQuality*> cutsOfKind(const ScoreReport& report, CutRule::Kind kind);

/// The cut with the fewest vectors that keeps `share` of the unpooled quality, or null if none does. Each kind of cut
/// is judged by its isotonic regression, so that no lucky or unlucky point decides.
[[nodiscard]] const CutQuality* smallestCutKeeping(const ScoreReport& report, double share);

}  // namespace coppice
