// Matrices hold the weight W(i,j) = (size i + size j) · distance², in which Ward's update is a plain sum.
// resources/docs/ward.md derives it.
#pragma once

#include "ward/cuda/Collectives.cuh"

namespace coppice::cuda {

inline constexpr unsigned infinityBits = 0x7f800000;

__device__ inline unsigned magnitudeBits(float value) {
  return __float_as_uint(value) & 0x7fffffff;
}

/// The power of two that takes the largest distance near 2³⁰, where no weight overflows and small ones keep their bits.
__device__ inline float scaleFor(unsigned largestBits) {
  constexpr int bias = 127;
  return __int_as_float(min(2 * bias + 30 - static_cast<int>(largestBits >> 23), 2 * bias) << 23);
}

/// Clamps rounding's negatives to +0, as keys need.
__device__ inline float notNegative(float value) {
  return __int_as_float(max(__float_as_int(value), 0));
}

__device__ inline float weightOfLeaves(float distance, float scale) {
  const float scaled = notNegative(distance) * scale;
  return __fmul_rn(2 * scaled, scaled);
}

/// The weight between two clusters of a plan, from the summed weights between their parts.
__device__ inline float mergedWeight(float sumOfParts, const PlanRow& row, const PlanRow& column) {
  return notNegative(sumOfParts - __fadd_rn(__fmul_rn(column.size, row.squared), __fmul_rn(row.size, column.squared)));
}

/// The same for chains of thousands of merges. Those can add a near constant each time, which rounding to nearest
/// would miss the same way each time, so this rounds up or down by a sequence that evens out. Exact sums stay exact.
__device__ inline float mergedWeight(double sumOfParts, const PlanRow& row, const PlanRow& column) {
  constexpr unsigned goldenRatio = 0x9e3779b9;
  constexpr int droppedBits = 29;
  const double exact = sumOfParts - double{column.size} * row.squared - double{row.size} * column.squared;
  const unsigned nudge = static_cast<unsigned>(row.size) * goldenRatio >> (32 - droppedBits);
  return notNegative(__double2float_rz(__longlong_as_double(__double_as_longlong(exact) + nudge)));
}

/// As `__fdividef`, less its three instructions for a subnormal divisor.
__device__ inline float squaredDistance(float weight, float summedSizes) {
  float inverse = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(summedSizes));
  return __fmul_rn(weight, inverse);
}

/// Records a merge, lifted to its children's height where rounding left it below, and returns the new cluster.
__device__ inline Cluster join(const Cluster& first, const Cluster& second, float squared, FoundJoin* joins, int index,
                               int leaves) {
  const Cluster merged{leaves + index, first.size + second.size,
                       fmaxf(squared, fmaxf(first.squaredHeight, second.squaredHeight))};
  joins[index] = {first.node, second.node, merged.squaredHeight, merged.size};
  return merged;
}

/// A set's matrix and clusters after some number of passes. Before the first, the matrix holds the input's distances.
struct Stage {
  const float* values;
  int stride;
  const Cluster* clusters;
  float scale;

  [[nodiscard]] __device__ bool isInput() const { return clusters == nullptr; }
  [[nodiscard]] __device__ const float* row(int index) const { return values + std::int64_t{index} * stride; }
  [[nodiscard]] __device__ Cluster cluster(int index) const {
    return isInput() ? Cluster{index, 1, 0} : clusters[index];
  }
};

/// A batch of distance matrices on its way to trees: the argument of every kernel that works on them.
struct MatrixJob {
  Batch batch;
  Matrices distances;
  Workspace work;
  Tuning tuning;
  /// Empty unless the distances come from tensor cores.
  HalfRows leaves;

  [[nodiscard]] __host__ __device__ bool fromTensorCores() const { return leaves.words != nullptr; }
  /// Whether the first matrix to be stored is the one that the first pass writes.
  [[nodiscard]] __host__ __device__ bool recomputesDistances() const { return work.orderedLeaves.words != nullptr; }

  /// Where pass number `pass`, counted from 0, writes its matrix and clusters.
  [[nodiscard]] __device__ float* weightsOfPass(std::int64_t set, int pass) const {
    return (pass % 2 == 0 ? work.weights[0] : work.weights[1]) + set * work.weightsPerSet;
  }
  [[nodiscard]] __device__ Cluster* clustersOfPass(std::int64_t set, int pass) const {
    return (pass % 2 == 0 ? work.clusters[0] : work.clusters[1]) + set * batch.capacity;
  }

  [[nodiscard]] __device__ Stage stageAfter(std::int64_t set, int passes, int live, unsigned largestBits) const {
    const float scale = scaleFor(largestBits);
    if (passes == 0)
      return {distances.values + set * batch.capacity * distances.stride, distances.stride, nullptr, scale};
    return {weightsOfPass(set, passes - 1), paddedWidth(live), clustersOfPass(set, passes - 1), scale};
  }

  [[nodiscard]] __device__ Key* candidatesOf(std::int64_t set, int row) const {
    return work.candidates + (set * batch.capacity + row) * candidatesPerRow;
  }
};

}  // namespace coppice::cuda
