// Distances of the form 1 - x·y on tensor cores, between two tiles of `HalfRows`. The product of two 16-bit numbers is
// exact in float32, so these are as accurate as the float32 tiles.
#pragma once

#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

inline constexpr int stripRows = HalfRows::tileRows;

/// No such distance is above 2, whose bits these are.
inline constexpr unsigned largestClippedBits = 0x40000000;

/// One lane's share of a step of a tile.
struct TileStep {
  uint4 words[2];

  /// `first` is this lane's first word of the step.
  [[nodiscard]] __device__ static TileStep load(const uint4* first) {
    return {{__ldg(first), __ldg(first + warpLanes)}};
  }
};

/// One lane's share of 16 by 16 products or distances: `at[i][j]` is from row `rowOf(i)` to column `firstColumn() + j`.
/// Those of rows past the end of the set mean nothing.
struct TileShare {
  float at[2][4];

  __device__ static int rowOf(int i) { return laneIndex() / 8 * 4 + laneIndex() / 4 % 2 + 2 * i; }
  __device__ static int firstColumn() { return laneIndex() % 4 * 4; }

  /// This lane's share of a set's `HalfRows::factors`, for a tile as the rows or as the columns.
  [[nodiscard]] __device__ static float2 rowFactors(const float* factors, int tile) {
    return {factors[tile * stripRows + rowOf(0)], factors[tile * stripRows + rowOf(1)]};
  }
  [[nodiscard]] __device__ static float4 columnFactors(const float* factors, int tile) {
    return __ldg(reinterpret_cast<const float4*>(factors + tile * stripRows + firstColumn()));
  }

  /// The whole warp must call it.
  __device__ void addProducts(const TileStep& rows, const TileStep& columns) {
    const uint4 upper = rows.words[0];
    const uint4 lower = rows.words[1];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const uint4 word = columns.words[half];
      multiply({upper.x, upper.y}, {lower.x, lower.y}, {word.x, word.y}, at[0] + 2 * half, at[1] + 2 * half);
      multiply({upper.z, upper.w}, {lower.z, lower.w}, {word.z, word.w}, at[0] + 2 * half, at[1] + 2 * half);
    }
  }

  __device__ void turnIntoDistances(float2 ofRows, float4 ofColumns) {
    const float rows[] = {ofRows.x, ofRows.y};
    const float columns[] = {ofColumns.x, ofColumns.y, ofColumns.z, ofColumns.w};
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      float& entry = at[k / 4][k % 4];
      // Half the distance, so that clipping it comes free with the multiplication.
      entry = 2 * __saturatef(fmaf(-entry, rows[k / 4] * columns[k % 4] / 2, 0.5F));
    }
  }

  /// Writes the distances from `tile` to `other`, which is no later, as weights into the `Triangle` of `rows` leaves.
  __device__ void storeInTriangle(float* triangle, int rows, int tile, int other) const {
    const int first = other * stripRows + firstColumn();
    const bool needsNoChecks = other < tile && (tile + 1) * stripRows <= rows;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const int row = tile * stripRows + rowOf(i);
      float* out = triangle + (row * (row + 1) >> 1) + first;
      if (needsNoChecks) {
#pragma unroll
        for (int j = 0; j < 4; ++j) out[j] = weightAt(i, j);
        continue;
      }
      const int beforeDiagonal = row < rows ? row - first : -1;
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        // An infinite diagonal keeps a row from finding itself.
        const float entry = j < beforeDiagonal ? weightAt(i, j) : __uint_as_float(infinityBits);
        if (j <= beforeDiagonal) out[j] = entry;
      }
    }
  }

private:
  /// `weightOfLeaves`, for a distance that is clipped already.
  [[nodiscard]] __device__ float weightAt(int i, int j) const {
    return __fmul_rn(at[i][j] * weightOfLeaves(1, scaleFor(largestClippedBits)), at[i][j]);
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
};

}  // namespace coppice::cuda
