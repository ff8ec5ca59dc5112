#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "core/Progress.h"

/// The vector loops of the CPU engine, compiled for each instruction set and chosen at run time.
namespace coppice::kernels {

inline constexpr float infinity = std::numeric_limits<float>::infinity();
/// Loses every comparison, so a search passes over it at no cost.
inline constexpr float hidden = std::numeric_limits<float>::quiet_NaN();

/// Arrays are padded to a multiple of this many floats, so that no loop has a remainder.
inline constexpr std::int64_t panelWidth = 32;

[[nodiscard]] constexpr std::int64_t padded(std::int64_t count) {
  return (count + panelWidth - 1) / panelWidth * panelWidth;
}

/// Points are kept in panels: `panelWidth` points side by side, one coordinate after another.
[[nodiscard]] constexpr std::int64_t panelIndex(std::int64_t point, std::int64_t coordinate, std::int64_t columns) {
  return (point / panelWidth * columns + coordinate) * panelWidth + point % panelWidth;
}

struct Nearest {
  /// -1 when nothing was below the bound.
  std::int32_t slot;
  float squared;
};

/// Two clusters that are each other's nearest. Their union takes the slot `into`.
struct Pair {
  std::int32_t into;
  std::int32_t from;
  float squared;
};

/// A merge as a sum of weights. `dither` is a tiny share of the sum that is added to it before rounding.
struct Step {
  Pair pair;
  float dither;
};

/// The first slot with the least `weights[j] / (size + sizes[j])` below `bound`. A NaN size hides its slot.
[[nodiscard]] Nearest nearestInRow(const float* weights, const float* sizes, std::int64_t count, float size,
                                   float bound);

/// `row[j] *= size + sizes[j]`
void weighRow(float* row, const float* sizes, std::int64_t count, float size);

// The next two are the column and the row of one merge: see "Weights" in resources/docs/ward.md.

/// `row[into] += row[from] - size * squared` for each of one or more steps in turn.
void applyMerges(float* row, const Step* steps, std::int64_t count, float size);

/// `into[j] += from[j] - sizes[j] * squared`
void mergeRows(float* into, const float* from, const float* sizes, std::int64_t count, Step step);

/// Lays `panelWidth` points, given one after another, out as a panel.
void fillPanel(const float* rows, std::int64_t columns, float* panel);

/// The squared distances between two panels, as a block of rows `stride` apart and as its mirror image.
/// Only the first `points` of the first panel count.
void squarePanels(const float* first, std::int64_t points, const float* second, std::int64_t columns, bool cosine,
                  float* block, float* mirror, std::int64_t stride);

/// The squared distances between `count` clusters, infinite on the diagonal.
struct Matrix {
  float* numbers;
  std::int64_t stride;
  std::int64_t count;
  const float* sizes;

  [[nodiscard]] float* row(std::int64_t index) const { return numbers + index * stride; }
};

/// Each cluster's nearest, and its squared distance.
struct Neighbours {
  std::int32_t* nearest;
  float* squares;
};

/// How a matrix shrinks: the unions of `pairs` come first, and new cluster j continues the old `sources[j]`.
struct Round {
  const Pair* pairs;
  std::int64_t pairCount;
  const std::int32_t* sources;
};

/// A square matrix whose numbers are to be multiplied by `factor`. Its rows need no padding.
struct Distances {
  const float* numbers;
  std::int64_t stride;
  float factor;
};

/// Squares the rows from `first` up to `last`, in place if need be, and counts a negative distance as 0. It finds their
/// neighbours too, as it has time to spare while it waits for memory. Returns the largest absolute distance, or
/// infinity if one is not finite.
float squareRows(const Distances& given, std::int64_t first, std::int64_t last, const Matrix& squares,
                 const Neighbours& neighbours);

/// Finds the nearest cluster of each of `rows`. A square counts as no less than its column's floor, so an infinite
/// floor hides a cluster. The padding must be hidden.
void searchRows(const Matrix& matrix, std::span<const std::int32_t> rows, const float* floors, Nearest* found);

/// Puts the squared distances from each pair's union in the row `into`, and lowers `toUnions` to them.
void uniteRows(const Matrix& matrix, std::span<const Pair> pairs, float* toUnions);

/// Fills `next` from a matrix whose rows are united, and finds its neighbours. `band` is room for `panelWidth` of the
/// old rows.
void rewrite(const Matrix& old, const Round& round, const Matrix& next, const Neighbours& neighbours, float* band);

/// Centroids in panels, each coordinate the sum of a high and a low part. Ward's squared distance between two is
/// `‖a - b‖² / (shareₐ + share_b)`, a share being half the reciprocal of a size. A NaN share hides its centroid.
struct Centroids {
  const float* high;
  const float* low;
  const float* shares;
  std::int64_t count;
  std::int64_t columns;
};

/// The first centroid with the least distance below `bound` to the one at `place`, which has the share `share`.
[[nodiscard]] Nearest nearestCentroid(const Centroids& all, std::int32_t place, float share, float bound);

/// The places of the nearest others of `panelWidth` centroids at once, judged by the high parts alone.
void roughlyNearestCentroids(const Centroids& all, const std::int32_t* places, std::int32_t* nearest,
                             const Progress& progress);

}  // namespace coppice::kernels
