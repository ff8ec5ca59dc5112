#pragma once

#include <optional>

#include "score/Rankings.h"

namespace coppice {

/// How good one query's ranking is. nDCG and recall are trec_eval's, and a query with no judgement has neither.
struct QueryQuality {
  /// The share of the unpooled top that is still in the top.
  double overlap = 1;
  std::optional<double> ndcg;
  std::optional<double> recall;
};

[[nodiscard]] QueryQuality qualityOf(const Search& search, std::int32_t query, std::span<const Hit> unpooled,
                                     std::span<const Hit> ranking);

struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool holdsZero() const { return low <= 0 && high >= 0; }
};

/// The 95% interval of the mean of changes that each lie between -1 and 1, by Student's t. One change alone says
/// nothing about the spread, so it gets that whole range.
[[nodiscard]] Interval intervalOfMean(std::span<const double> changes);

}  // namespace coppice
