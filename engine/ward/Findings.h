#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/Metric.h"
#include "tree/Cut.h"

/// Decides what is wrong with a set, and words it, from a few numbers. The host and the card measure those in their
/// own ways, and so give the same faults and warnings. Kernels may call what is `constexpr` here.
namespace coppice {

/// A reason to doubt a set's result. A corpus can give the same kind for every set, so the user hears each kind once.
struct Warning {
  enum class Kind : std::uint8_t { ZeroRows, Length, Distances, Blurred, LinkedOnCpu, Ties };
  Kind kind = Kind::ZeroRows;
  std::string text;
};

struct Findings {
  /// Why the set has no tree; empty for a good set.
  std::string fault;
  std::vector<Warning> warnings;
};

/// Adds a warning if tied heights left a tree of `leaves` leaves with fewer `clusters` than the cut asked for.
void warnOfTies(const CutRule& cut, std::int32_t leaves, std::int32_t clusters, std::vector<Warning>& warnings);

/// What one reading of a set yields. Row numbers count the protected rows, and -1 stands for none.
struct RowFacts {
  /// The first row with a NaN or an infinity. Where there is one, the other facts do not matter.
  std::int32_t nonFiniteRow = -1;
  bool hasNan = false;

  // The rest is about the leaves alone. Among equals, the first row counts.
  std::int32_t zeroRows = 0;
  std::int32_t firstZeroRow = -1;
  /// The largest absolute value of any number.
  double largest = 0;
  std::int32_t largestRow = -1;
  /// The lengths of rows that are not zero, needed only where `assumesUnitRows`. One that overflows may be infinite.
  double shortest = 1;
  std::int32_t shortestRow = -1;
  double longest = 1;
  std::int32_t longestRow = -1;

  /// The set is square, has three rows or more, is not all zero, and would pass as `precomputed`.
  bool isDistanceMatrix = false;
};

/// Whether the metric takes products of the rows as stored, which measure an angle only for rows of length 1.
[[nodiscard]] constexpr bool assumesUnitRows(Metric metric) {
  return metric == Metric::Dot || metric == Metric::DotRows;
}

/// Under those metrics a longer row is a fault: its products could overflow float32.
inline constexpr double longestRowForProducts = 1e18;

/// Under `precomputed` this finds only NaN and infinity; `inspect` knows the other flaws of a matrix.
[[nodiscard]] Findings findingsOf(const RowFacts& rows, Metric metric);

/// Below this height float32 does not tell distances apart well enough to order merges. `largest` is `RowFacts`'.
[[nodiscard]] constexpr double blurHeight(Metric metric, double largest) {
  // `1 - x·y` is off by some 1e-7 however small it is.
  if (isOneMinusProduct(metric)) return 1e-4;
  // Sets are scaled so that their largest number is about 1, and float32 holds no square below 2⁻¹²⁶.
  return metric == Metric::Euclidean || metric == Metric::Precomputed ? 0x1p-60 * largest : 0;
}

struct TreeFacts {
  std::int32_t merges = 0;
  /// Merges below `blurHeight` whose two sides differ. Repeated rows merge as low, and rightly, so they do not count.
  /// A side stands for the leaf that its left children lead to. Two leaves differ if any of their numbers do or, under
  /// `precomputed`, if both of their entries in the matrix are positive.
  std::int32_t blurredMerges = 0;
};

/// What float32 lost of the tree of a set whose rows gave no fault. Nothing, if no merge is blurred.
[[nodiscard]] Findings findingsOf(const TreeFacts& tree, const RowFacts& rows, Metric metric);

/// Adds what a finished tree shows to the findings about rows that had no fault.
void addFindings(Findings& ofRows, Findings ofTree, double topHeight);

}  // namespace coppice
