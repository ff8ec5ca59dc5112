// Over half of a set's rounds have 32 clusters or fewer. One warp runs those with a lane for each cluster, which spares
// the block's barriers and lists.
#pragma once

#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

class LastRounds {
public:
  /// `weightTo(i)` is the weight from this lane's cluster to lane i's, and infinite to itself.
  template <typename Weights>
  __device__ LastRounds(int live, const Cluster& cluster, Weights weightTo) : live_(live), cluster_(cluster) {
#pragma unroll 4
    for (int other = 0; other < warpLanes; ++other) {
      const int otherSize = __shfl_sync(allLanes, cluster.size, other);
      const bool exists = laneIndex() < live && other < live;
      squared(laneIndex(), other) = exists ? squaredDistance(weightTo(other), cluster.size + otherSize) : far();
    }
    alive_ = laneIndex() < live;
    __syncwarp();
  }

  __device__ void mergeToRoot(FoundJoin* joins, int leaves) {
    while (live_ > 1) {
      const int neighbour = nearestLane();
      const bool reciprocal = __shfl_sync(allLanes, neighbour, neighbour) == laneIndex();
      unsigned leaders = __ballot_sync(allLanes, alive_ && reciprocal && laneIndex() < neighbour);
      for (; leaders != 0; leaders &= leaders - 1) {
        const int first = __ffs(leaders) - 1;
        merge(first, __shfl_sync(allLanes, neighbour, first), joins, leaves);
      }
    }
  }

private:
  __device__ static float far() {
    return __uint_as_float(infinityBits);
  }

  /// Symmetric, and infinite on the diagonal and towards clusters that are gone.
  __device__ static float& squared(int row, int column) {
    __shared__ float square[warpLanes][warpLanes + 1];
    return square[row][column];
  }

  /// Ties go to the lowest lane, so the lowest of the closest pairs is always reciprocal.
  [[nodiscard]] __device__ static int nearestLane() {
    float least[warpLanes];
    int at[warpLanes];
#pragma unroll
    for (int i = 0; i < warpLanes; ++i) least[i] = squared(laneIndex(), at[i] = i);
#pragma unroll
    for (int gap = 1; gap < warpLanes; gap *= 2) {
#pragma unroll
      for (int i = 0; i < warpLanes; i += 2 * gap) {
        at[i] = least[i + gap] < least[i] ? at[i + gap] : at[i];
        least[i] = fminf(least[i], least[i + gap]);
      }
    }
    return at[0];
  }

  [[nodiscard]] __device__ Cluster clusterOf(int lane) const {
    return {__shfl_sync(allLanes, cluster_.node, lane), __shfl_sync(allLanes, cluster_.size, lane),
            __shfl_sync(allLanes, cluster_.squaredHeight, lane)};
  }

  __device__ void merge(int first, int second, FoundJoin* joins, int leaves) {
    const int lane = laneIndex();
    const Cluster a = clusterOf(first);
    const Cluster b = clusterOf(second);
    const float between = squared(first, second);
    const int size = cluster_.size;
    // Ward's update on squared distances (resources/docs/ward.md).
    const float weight =
        (a.size + size) * squared(lane, first) + (b.size + size) * squared(lane, second) - size * between;
    __syncwarp();
    alive_ = alive_ && lane != second;
    if (lane == first) {
      cluster_ = join(a, b, between, joins, leaves - live_, leaves);
    } else if (alive_) {
      squared(lane, first) = squared(first, lane) = squaredDistance(notNegative(weight), a.size + b.size + size);
    }
    squared(lane, second) = far();
    --live_;
    __syncwarp();
  }

  int live_;
  bool alive_;
  Cluster cluster_;
};

}  // namespace coppice::cuda
