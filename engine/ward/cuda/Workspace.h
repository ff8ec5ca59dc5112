#pragma once

#include <cstdint>

#include "compute/cuda/Runtime.h"
#include "ward/cuda/Batch.h"
#include "ward/cuda/HalfRows.h"
#include "ward/cuda/Tuning.h"

namespace coppice::cuda {

/// A distance's bits, followed by `row XOR column`. Among equally near clusters, row i thus picks the j with the
/// smallest i XOR j. Both rows compute the same number, so identical rows pair off.
using Key = unsigned long long;

/// A merge in the order it was found: join i makes node `rows + i`.
struct alignas(16) FoundJoin {
  NodeId first;
  NodeId second;
  float squaredHeight;
  std::int32_t size;
};

struct alignas(16) Cluster {
  NodeId node;
  std::int32_t size;
  float squaredHeight;
};

/// One cluster of the next round, by the rows of this round's matrix that it is made of.
struct alignas(16) PlanRow {
  std::int32_t first;
  /// Beside `first`, since a search reads both.
  float size;
  /// Negative when `first` stays as it is.
  std::int32_t second;
  /// The squared distance between the two; 0 without a second.
  float squared;
};

/// How far the passes have brought a set. All zeros at the start.
struct SetState {
  std::int32_t joins;
  /// Passes that rewrote the matrix; the last one left it in `weights[(passes - 1) % 2]`.
  std::int32_t passes;
  /// Live clusters before the last pass.
  std::int32_t previousLive;
  /// The bits of the largest magnitude in the input, which are also the largest for NaN and infinity.
  std::uint32_t largest;
};

/// Room for each row in the per-block arrays of a step, where shared memory is too small for them.
inline constexpr int scratchBytesPerRow = 80;
inline constexpr int labellingBytesPerRow = 32;

/// Card memory of a batch in progress. Like the batch's own arrays, each has a stretch of equal length for every set.
struct Workspace {
  FoundJoin* joins = nullptr;
  std::byte* scratch = nullptr;

  // The rest is null where every set starts on chip.
  SetState* states = nullptr;
  /// The latest pass that rewrote any set; it lies just before `states`.
  std::int32_t* latestPass = nullptr;
  Key* candidates = nullptr;
  PlanRow* plans = nullptr;
  Cluster* clusters[2] = {};
  float* weights[2] = {};
  std::int64_t weightsPerSet = 0;
  /// The leaves in the order of the first pass's plan; empty where that pass reads stored distances.
  HalfRows orderedLeaves;
};

}  // namespace coppice::cuda
