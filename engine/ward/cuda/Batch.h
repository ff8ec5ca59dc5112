#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "compute/cuda/Runtime.h"
#include "core/SetView.h"
#include "tree/Cut.h"
#include "ward/Findings.h"
#include "ward/cuda/CardLinking.h"

namespace coppice::cuda {

/// Rows of our own matrices start on a 32-byte sector.
__host__ __device__ constexpr std::int32_t paddedWidth(std::int32_t columns) {
  return static_cast<std::int32_t>(divideUp(columns, 8) * 8);
}

/// One set of a group: its rows on the card, and its place among all the sets of the call.
struct Member {
  SetView set;
  std::int32_t leaves;
  std::int64_t index;
  std::int64_t firstRow;
  std::int64_t firstMerge;

  [[nodiscard]] __device__ std::int32_t protectedRows() const { return set.rows - leaves; }

  /// As `SetView::leaves`.
  [[nodiscard]] __device__ SetView leavesUnder(Metric metric) const {
    const std::int32_t skipped = metric == Metric::Precomputed ? protectedRows() : 0;
    const auto* start =
        static_cast<const char*>(set.data) + (protectedRows() * set.stride + skipped) * bytesOf(set.scalar);
    return {start, set.scalar, leaves, set.columns - skipped, set.stride};
  }
};

/// What the kernels tell the host of one set.
struct SetReport {
  RowFacts rows;
  TreeFacts tree;
  double topHeight = 0;
  std::int32_t count = 0;
  Route route;
  /// For a square set: it is not symmetric or has a negative entry, beyond rounding.
  bool isUnlikeDistances = false;
  /// It may stay false for a set that is unlike distances anyway.
  bool hasDiagonal = false;
  bool hasZeroRow = false;
  bool hasUnitRows = false;
};

/// Sets on the card and the room for their results. Scratch arrays give each set the room of `capacity` leaves.
struct Batch {
  std::int64_t sets = 0;
  std::int32_t capacity = 0;
  std::int32_t leastLeaves = 0;
  /// Null when all sets have `capacity` leaves and no protected rows, and their results lie in their order.
  const Member* members = nullptr;
  /// What each set's heights are multiplied by; null for 1.
  double* heightFactors = nullptr;
  Metric metric = Metric::Precomputed;
  CutRule cut;

  CardForest forest;
  /// Linking gives members a report, and other sets a count.
  SetReport* reports = nullptr;
  std::int32_t* counts = nullptr;

  [[nodiscard]] __device__ std::int32_t rowsOf(std::int64_t set) const {
    return members != nullptr ? members[set].leaves : capacity;
  }
  [[nodiscard]] __device__ double* treeOf(std::int64_t set) const {
    if (forest.trees == nullptr) return nullptr;
    return forest.trees + 4 * (members != nullptr ? members[set].firstMerge : set * (capacity - 1));
  }
  [[nodiscard]] __device__ std::int32_t* labelsOf(std::int64_t set) const {
    return forest.labels + (members != nullptr ? members[set].firstRow : set * capacity);
  }
  [[nodiscard]] __device__ SetReport& reportOf(std::int64_t set) const { return reports[members[set].index]; }
};

/// One matrix for each set of a batch, with `capacity` rows that lie `stride` numbers apart.
struct Matrices {
  const float* values = nullptr;
  std::int32_t stride = 0;
};

}  // namespace coppice::cuda
