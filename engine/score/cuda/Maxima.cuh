#pragma once

#include <bit>

#include "score/cuda/Products.cuh"

namespace coppice::cuda::scoring {

/// The best product of each of a tile's rows with one document, at every level. One warp works it.
class Maxima {
public:
  [[nodiscard]] __host__ __device__ static constexpr int sharedBytes(int levels) {
    return divideUp(sizeof(Exchange) + levels * sizeof(TableRow), sizeof(float4)) * sizeof(float4);
  }

  __device__ Maxima(std::byte* shared, int cuts)
      : exchange_(*reinterpret_cast<Exchange*>(shared)),
        table_(reinterpret_cast<TableRow*>(shared + sizeof(Exchange))),
        cuts_(cuts) {}

  __device__ void start(int sortedCuts) {
    for (int cut = 0; cut < sortedCuts; ++cut) table_[cut][lane()] = lowest();
    for (float2& best : stored_) best = lowest();
    running_ = lowest();
  }

  /// Takes in the products with a slab of rows as they are stored. `scales` are those of this lane's two nodes.
  __device__ void addStored(const float4 (&products)[tileSteps], const float4& scales) {
#pragma unroll
    for (int step = 0; step < tileSteps; ++step) {
      const float4 scaled = times(products[step], scales.x, scales.z);
      raise(stored_[step], {fmaxf(scaled.x, scaled.y), fmaxf(scaled.z, scaled.w)});
    }
  }

  /// Takes in the products with a slab of pooled nodes. Bit i of `due` says that lane `firstLane + i` has a flush.
  __device__ void addPooled(const float4 (&products)[tileSteps], const float4& scales, unsigned due, unsigned flush,
                            int firstLane) {
    // The tensor cores spread a query row's products over four lanes. After this exchange a lane has all the products
    // of two rows, and the whole warp walks the nodes together.
    __syncwarp();
#pragma unroll
    for (int step = 0; step < tileSteps; ++step) {
      exchange_[lane() % 4][step * slabRows + lane() / 4] = times(products[step], scales.y, scales.w);
    }
    __syncwarp();
    float4 pairs[slabRows / 2];
#pragma unroll
    for (int pair = 0; pair < slabRows / 2; ++pair) pairs[pair] = exchange_[pair][lane()];
#pragma unroll
    for (int node = 0; node < slabRows; ++node) {
      const float4& pair = pairs[node / 2];
      raise(running_, node % 2 == 0 ? float2{pair.x, pair.z} : float2{pair.y, pair.w});
      if (due >> node & 1) apply(std::bit_cast<Flush>(__shfl_sync(wholeWarp, flush, firstLane + node)));
    }
  }

  /// Completes the table with the unpooled maxima.
  __device__ void finish() {
#pragma unroll
    for (int step = 0; step < tileSteps; ++step) {
      float2 best = stored_[step];
      for (int lanes = 1; lanes < 4; lanes *= 2) {
        raise(best, {__shfl_xor_sync(wholeWarp, best.x, lanes), __shfl_xor_sync(wholeWarp, best.y, lanes)});
      }
      if (lane() % 4 == 0) table_[cuts_][step * slabRows + lane() / 4] = best;
    }
    __syncwarp();
  }

  /// The maxima of the tile's rows at one of `DocumentPlan::placeOf`. A split tile has them at the even places.
  [[nodiscard]] __device__ const float* at(int place) const {
    return &table_[place][0].x;
  }

private:
  /// The spare columns keep the lanes in different banks.
  using Exchange = float4[slabRows / 2][warpLanes + 2];
  using TableRow = float2[warpLanes + 1];

  __device__ static int lane() {
    return threadIdx.x % warpLanes;
  }
  __device__ static float2 lowest() {
    return {-INFINITY, -INFINITY};
  }
  __device__ static void raise(float2& best, const float2& other) {
    best = {fmaxf(best.x, other.x), fmaxf(best.y, other.y)};
  }
  __device__ static float4 times(const float4& products, float even, float odd) {
    return {products.x * even, products.y * odd, products.z * even, products.w * odd};
  }

  __device__ void apply(const Flush flush) {
    float2* best = &table_[flush.first][lane()];
#pragma unroll 1
    for (int left = flush.last - flush.first; left > 0; --left, best += warpLanes + 1) raise(*best, running_);
    if (flush.restarts) running_ = lowest();
  }

  Exchange& exchange_;
  TableRow* table_;
  int cuts_;
  /// These stay spread as the tensor cores leave them, so a plain search exchanges nothing.
  float2 stored_[tileSteps];
  float2 running_;
};

}  // namespace coppice::cuda::scoring
