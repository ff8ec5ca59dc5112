// A warp's products of one tile of query rows with one step of a document, on the tensor cores.
#pragma once

#include "score/cuda/Steps.h"

namespace coppice::cuda::scoring {

/// Lane `4 * row + i` has, for each step of the tile and each slab of the document's step, the products of that row of
/// the queries' first slab (x, y) and second slab (z, w) with the nodes 2i (x, z) and 2i + 1 (y, w).
struct Products {
  float4 of[2][tileSteps] = {};
};

__device__ inline void add(float4& sum, const float4& other) {
  sum = {sum.x + other.x, sum.y + other.y, sum.z + other.z, sum.w + other.w};
}

/// Adds the products over 16 columns. The words of `queries` are of the first and the second slab in turns.
__device__ inline void multiplyAdd(float4& sum, const uint4& queries, unsigned nodesLow, unsigned nodesHigh) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(queries.x), "r"(queries.y), "r"(queries.z), "r"(queries.w), "r"(nodesLow), "r"(nodesHigh));
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%6,%7}, {%9}, {%0,%1,%2,%3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(queries.x), "r"(queries.y), "r"(queries.z), "r"(queries.w), "r"(nodesLow), "r"(nodesHigh));
#endif
}

/// One lane's share of a quarter of a panel.
struct Quarter {
  uint4 slabs[2];

  __device__ static Quarter load(const Panel& panel, int quarter) {
    const int lane = threadIdx.x % warpLanes;
    return {{__ldg(&panel.slabs[0][quarter][lane]), __ldg(&panel.slabs[1][quarter][lane])}};
  }
};

/// The queries' quarters are interleaved: see `interleaveSlabs`.
__device__ inline void multiplyQuarter(Products& products, const Quarter (&queries)[tileSteps], const Quarter& nodes) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
#pragma unroll
    for (int slab = 0; slab < 2; ++slab) {
      const uint4& words = nodes.slabs[slab];
#pragma unroll
      for (int step = 0; step < tileSteps; ++step) {
        multiplyAdd(products.of[slab][step], queries[step].slabs[half], half ? words.z : words.x,
                    half ? words.w : words.y);
      }
    }
  }
}

/// For rows of one panel. The tile stays in registers, and the warps of a block take different tiles, so that they
/// share each document in the L1 cache.
class HeldTile {
public:
  static constexpr bool warpsShareTile = false;

  __device__ HeldTile(const Panel* tile, int /*panelsPerStep*/) {
#pragma unroll
    for (int quarter = 0; quarter < Panel::quarters; ++quarter) {
#pragma unroll
      for (int step = 0; step < tileSteps; ++step) queries_[quarter][step] = Quarter::load(tile[step], quarter);
    }
  }

  __device__ void start(const Panel* step) {
#pragma unroll
    for (int quarter = 0; quarter < Panel::quarters; ++quarter) nodes_[quarter] = Quarter::load(*step, quarter);
  }

  /// The step was loaded during the last call, as `next` is during this one.
  __device__ Products multiply(const Panel* /*step*/, const Panel* next) {
    Products products;
#pragma unroll
    for (int quarter = 0; quarter < Panel::quarters; ++quarter) {
      multiplyQuarter(products, queries_[quarter], nodes_[quarter]);
      nodes_[quarter] = Quarter::load(*next, quarter);
    }
    return products;
  }

private:
  Quarter queries_[Panel::quarters][tileSteps];
  Quarter nodes_[Panel::quarters];
};

/// For wider rows. The tile is read again for each step, so the warps of a block share it in the L1 cache and take
/// different documents.
class StreamedTile {
public:
  static constexpr bool warpsShareTile = true;

  __device__ StreamedTile(const Panel* tile, int panelsPerStep) : tile_(tile), panels_(panelsPerStep) {}

  __device__ void start(const Panel* /*step*/) {}

  /// Tensor cores round their sums towards zero, so each panel is summed apart and the bias does not grow with the
  /// width.
  __device__ Products multiply(const Panel* step, const Panel* /*next*/) const {
    Products total;
    for (int panel = 0; panel < panels_; ++panel) {
      Products products;
#pragma unroll
      for (int quarter = 0; quarter < Panel::quarters; ++quarter) {
        Quarter queries[tileSteps];
#pragma unroll
        for (int i = 0; i < tileSteps; ++i) queries[i] = Quarter::load(tile_[i * panels_ + panel], quarter);
        multiplyQuarter(products, queries, Quarter::load(step[panel], quarter));
      }
#pragma unroll
      for (int i = 0; i < 2 * tileSteps; ++i) add(total.of[i % 2][i / 2], products.of[i % 2][i / 2]);
    }
    return total;
  }

private:
  const Panel* tile_;
  int panels_;
};

}  // namespace coppice::cuda::scoring
