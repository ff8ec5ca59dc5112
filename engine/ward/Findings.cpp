#include "ward/Findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "plan/Pooling.h"

namespace coppice {
namespace {

/// No embedding holds a number this large beside small ones, but the usual fill values are: 1e20, 1e30, 3.4e38.
constexpr double leastFillValue = 1e15;

bool hasLongRow(const RowFacts& rows) {
  return rows.longest > 1 && !isUnitLength(rows.longest);
}

std::string zeroWarning(const RowFacts& rows) {
  if (rows.zeroRows == 1) {
    return fmt::format("row {} is a zero vector, which has no direction and stays zero", rows.firstZeroRow);
  }
  return fmt::format("row {} and {} more are zero vectors, which have no direction and stay zero", rows.firstZeroRow,
                     rows.zeroRows - 1);
}

std::string lengthAdvice(Metric metric) {
  return fmt::format("the metric {} is meant for rows of length 1; {} scales them to that length first", nameOf(metric),
                     nameOf(metric == Metric::Dot ? Metric::Cosine : Metric::CosineRows));
}

std::string lengthWarning(const RowFacts& rows, Metric metric) {
  const bool isLong = hasLongRow(rows);
  return fmt::format("row {} has the length {:.3g}, but {}", isLong ? rows.longestRow : rows.shortestRow,
                     isLong ? rows.longest : rows.shortest, lengthAdvice(metric));
}

}  // namespace

Findings findingsOf(const RowFacts& rows, Metric metric) {
  if (rows.nonFiniteRow >= 0) {
    return {fmt::format("row {} has {}", rows.nonFiniteRow, rows.hasNan ? "a NaN" : "an infinity")};
  }
  if (metric == Metric::Precomputed) return {};
  if (assumesUnitRows(metric) && rows.longest > longestRowForProducts) {
    return {fmt::format("row {} has a number of size {:.3g}, which is too large to multiply in float32, and {}",
                        rows.largestRow, rows.largest, lengthAdvice(metric))};
  }

  Findings findings;
  if (rows.zeroRows > 0 && metric != Metric::Euclidean) {
    findings.warnings.push_back({Warning::Kind::ZeroRows, zeroWarning(rows)});
  }
  if (assumesUnitRows(metric) && !(isUnitLength(rows.longest) && isUnitLength(rows.shortest))) {
    findings.warnings.push_back({Warning::Kind::Length, lengthWarning(rows, metric)});
  }
  if (rows.isDistanceMatrix) {
    findings.warnings.push_back(
        {Warning::Kind::Distances, "this looks like a distance matrix, for which the metric is precomputed"});
  }
  return findings;
}

Findings findingsOf(const TreeFacts& tree, const RowFacts& rows, Metric metric) {
  if (tree.blurredMerges == 0) return {};
  if (!isOneMinusProduct(metric) && rows.largest >= leastFillValue) {
    return {fmt::format(
        "row {} has a number of size {:.3g}, beside which float32 loses the distances between other rows; if that is a "
        "fill value, replace it or drop the row",
        rows.largestRow, rows.largest)};
  }
  // Real sets have a few rows that are nearly alike, and the order in which those merge changes little.
  if (tree.blurredMerges < 2 || tree.blurredMerges < tree.merges / 4) return {};
  // Long rows are at the distance 0 by the metric's own clipping, and have had their warning.
  if (metric == Metric::Dot && hasLongRow(rows)) return {};

  const char* cause =
      isOneMinusProduct(metric)
          ? "point so nearly the same way that float32 may put them in the wrong order; the metric unit-euclidean "
            "tells such rows apart"
          : "lie so close together, compared with the set's largest numbers, that float32 takes them for equal";
  return {.warnings = {{Warning::Kind::Blurred,
                        fmt::format("{} of the {} merges join rows that {}", tree.blurredMerges, tree.merges, cause)}}};
}

void warnOfTies(const CutRule& cut, std::int32_t leaves, std::int32_t clusters, std::vector<Warning>& warnings) {
  if (cut.kind == CutRule::Kind::Height || leaves == 0 || clusters >= cut.clustersFor(leaves)) return;
  warnings.push_back(
      {Warning::Kind::Ties,
       fmt::format("ties between heights left {} of the {} clusters that were asked for; repeated rows cause this",
                   clusters, cut.clustersFor(leaves))});
}

void addFindings(Findings& ofRows, Findings ofTree, double topHeight) {
  if (!std::isfinite(topHeight)) {
    ofRows = {"the rows lie so far apart that the heights overflow float64; scale them down"};
  } else if (!ofTree.fault.empty()) {
    ofRows = std::move(ofTree);
  } else {
    std::ranges::move(ofTree.warnings, std::back_inserter(ofRows.warnings));
  }
}

}  // namespace coppice
