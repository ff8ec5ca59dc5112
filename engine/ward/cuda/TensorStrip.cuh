// Distances of the form 1 - x·y on tensor cores. The product of two 16-bit numbers is exact in float32, so these are as
// accurate as the float32 tiles.
#pragma once

#include "ward/cuda/Collectives.cuh"
#include "ward/cuda/HalfRows.h"

namespace coppice::cuda {

inline constexpr int stripRows = HalfRows::tileRows;

/// No such distance is above 2, whose bits these are.
inline constexpr unsigned largestClippedBits = 0x40000000;

/// One lane's share of 16 by 16 distances: `at[i][j]` is from row `rowOf(i)` to column `firstColumn() + j`.
struct TileShare {
  float at[2][4];

  __device__ static int rowOf(int i) { return laneIndex() / 8 * 4 + laneIndex() / 4 % 2 + 2 * i; }
  __device__ static int firstColumn() { return laneIndex() % 4 * 4; }
};

/// A warp holds one tile of a set's rows in registers, and measures it against other tiles. `Wide` must be
/// `HalfRows::isWide()`. Narrow rows take half the instructions when their width is known to the compiler.
template <bool Wide>
class TensorStrip {
public:
  static constexpr int heldSteps = HalfRows::narrowSteps;

  struct Step {
    uint4 words[2];
  };

  /// One lane's share of a tile's first columns, which are all of them unless the rows are wide.
  struct Tile {
    int index;
    float4 factors;
    Step steps[heldSteps];
  };

  __device__ TensorStrip(const HalfRows& rows, std::int64_t set, int tile)
      : tiles_(rows.tileOf(set, 0) + laneIndex()),
        factors_(rows.factorsOf(set)),
        steps_(Wide ? rows.steps : heldSteps),
        own_(fetch(tile)) {
#pragma unroll
    for (int i = 0; i < 2; ++i) ownFactors_[i] = factors_[tile * stripRows + TileShare::rowOf(i)];
  }

  [[nodiscard]] __device__ Tile fetch(int index) const {
    Tile tile{index, __ldg(reinterpret_cast<const float4*>(factors_ + index * stripRows + TileShare::firstColumn()))};
#pragma unroll
    for (int step = 0; step < heldSteps; ++step) tile.steps[step] = load(index, step);
    return tile;
  }

  /// The whole warp must call it. Distances to rows past the end of the set mean nothing.
  [[nodiscard]] __device__ TileShare distancesTo(const Tile& other) const {
    TileShare sums{};
#pragma unroll
    for (int step = 0; step < heldSteps; ++step) addProducts(own_.steps[step], other.steps[step], sums);
      // Tensor cores round sums towards zero, which would add up over a wide row, so further steps are summed apart.
#pragma unroll 1
    for (int step = heldSteps; step < steps_; ++step) {
      TileShare part{};
      addProducts(load(own_.index, step), load(other.index, step), part);
#pragma unroll
      for (int k = 0; k < 8; ++k) sums.at[k / 4][k % 4] += part.at[k / 4][k % 4];
    }

    const float factors[] = {other.factors.x, other.factors.y, other.factors.z, other.factors.w};
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      float& entry = sums.at[k / 4][k % 4];
      // Half the distance, so that clipping it comes free with the multiplication.
      entry = 2 * __saturatef(fmaf(-entry, ownFactors_[k / 4] * factors[k % 4] / 2, 0.5F));
    }
    return sums;
  }

private:
  [[nodiscard]] __device__ Step load(int tile, int step) const {
    const uint4* words = tiles_ + std::int64_t{tile} * steps_ * HalfRows::wordsPerStep + step * HalfRows::wordsPerStep;
    return {{__ldg(words), __ldg(words + warpLanes)}};
  }

  /// One tensor-core product: 16 rows by 8 others, over 16 columns.
  __device__ static void multiply(uint2 upper, uint2 lower, uint2 other, float* upperSums, float* lowerSums) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(upperSums[0]), "+f"(upperSums[1]), "+f"(lowerSums[0]), "+f"(lowerSums[1])
        : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(other.x), "r"(other.y));
#else
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3};"
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%6,%7}, {%9}, {%0,%1,%2,%3};"
        : "+&f"(upperSums[0]), "+&f"(upperSums[1]), "+&f"(lowerSums[0]), "+&f"(lowerSums[1])
        : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(other.x), "r"(other.y));
#endif
  }

  __device__ static void addProducts(const Step& own, const Step& other, TileShare& sums) {
    const uint4 upper = own.words[0];
    const uint4 lower = own.words[1];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const uint4 word = other.words[half];
      multiply({upper.x, upper.y}, {lower.x, lower.y}, {word.x, word.y}, sums.at[0] + 2 * half, sums.at[1] + 2 * half);
      multiply({upper.z, upper.w}, {lower.z, lower.w}, {word.z, word.w}, sums.at[0] + 2 * half, sums.at[1] + 2 * half);
    }
  }

  const uint4* tiles_;
  const float* factors_;
  int steps_;
  Tile own_;
  float ownFactors_[2];
};

}  // namespace coppice::cuda
