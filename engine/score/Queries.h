#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/SetIndex.h"
#include "core/SetView.h"

namespace coppice {

/// Leaves new numbers unwritten, so that the threads which fill them are the first to touch their pages.
template <typename T>
struct Unzeroed : std::allocator<T> {
  static void construct(T* /*number*/) {}
};

/// The vectors of all queries, one query after another, widened to float32.
struct Queries {
  std::int32_t columns = 0;
  std::vector<float, Unzeroed<float>> rows;
  /// Query i has the rows from `offsets[i]` up to `offsets[i + 1]`.
  std::vector<std::int64_t> offsets{0};
  std::vector<std::string> names;
  /// For each query, the set that is left out of its ranking, or -1. Empty where no set is.
  std::vector<SetIndex> ownSets;
  /// How many sets gave probes, or 0 for real queries. The short probes come first, and then as many long ones.
  std::int32_t probedSets = 0;

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(names.size()); }
  [[nodiscard]] bool areProbes() const { return probedSets > 0; }
  /// The queries that the figures are of, which come first. The long probes only give the high end of the overlap.
  [[nodiscard]] std::int32_t asked() const { return size() - probedSets; }
  [[nodiscard]] bool ranks(std::int32_t query, SetIndex set) const { return ownSets.empty() || ownSets[query] != set; }
  [[nodiscard]] SetView operator[](std::int32_t query) const;

  /// Makes room for this many numbers in all.
  void reserve(std::size_t numbers);

  /// Appends queries without a fault, which must be as wide as the others, using the threads at hand.
  void add(std::span<const SetView> queries, std::span<const std::string> theirNames);

  /// Appends up to `most` evenly spaced rows of such a set.
  void addEvenRows(const SetView& set, std::int32_t most, std::string name);
};

/// Why a set cannot be a query, such as "row 3 has a NaN"; empty if it can.
[[nodiscard]] std::string faultAsQuery(const SetView& set);

/// Up to `most` sets, evenly spaced. The default sample gives the probes, the rotation and the curve's heights.
[[nodiscard]] std::vector<SetIndex> sampleOfSets(SetIndex sets, SetIndex most = 200);

}  // namespace coppice
