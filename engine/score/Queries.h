#pragma once

#include <string>
#include <vector>

#include "core/SetIndex.h"
#include "core/SetView.h"

namespace coppice {

/// The vectors of all queries, one query after another, widened to float32.
struct Queries {
  std::int32_t columns = 0;
  std::vector<float> rows;
  /// Query i has the rows from `offsets[i]` up to `offsets[i + 1]`.
  std::vector<std::int64_t> offsets{0};
  std::vector<std::string> names;
  /// Empty for real queries. For probes, the set that each was taken from, which is left out of its ranking.
  std::vector<SetIndex> ownSets;

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(names.size()); }
  [[nodiscard]] bool areProbes() const { return !ownSets.empty(); }
  /// Whether the set is a candidate for the query, as all are but a probe's own.
  [[nodiscard]] bool ranks(std::int32_t query, SetIndex set) const { return !areProbes() || ownSets[query] != set; }
  [[nodiscard]] SetView operator[](std::int32_t query) const;

  /// Appends a query, which must be as wide as the others. Throws an `Error` that gives only the cause, such as "row 3
  /// has a NaN", if the query is empty or has a number that is not finite.
  void add(const SetView& query, std::string name);

  /// Appends the probe that a set gives: up to 32 of its rows, evenly spaced. An empty or bad set gives none.
  void addProbe(SetIndex set, const SetView& vectors, std::string name);
};

/// Up to 200 sets, evenly spaced. They give the probes, and their trees give the curve's heights.
[[nodiscard]] std::vector<SetIndex> sampleOfSets(SetIndex sets);

}  // namespace coppice
