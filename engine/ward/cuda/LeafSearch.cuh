// The first round's search, which reads as many weights as all later ones. Every slot is live and every size is 1, so
// weights are compared as they lie, eight at a time, and only the best eight are looked at one by one.
#pragma once

#include "ward/cuda/Triangle.cuh"
#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

/// One lane's row. A warp has 32 neighbouring rows, whose entries in any column lie in different banks.
class LeafSearch {
public:
  /// The block lowers each leaf's entry of `nearest` to the key of its nearest neighbour.
  __device__ static void run(const Triangle<true>& triangle, int leaves, Key* nearest) {
    const int warps = blockDim.x / warpLanes;
    const int bands = divideUp(leaves, warpLanes);
    // A band is a warp's 32 rows. Each is searched in as many parts as give the warps equal shares, which takes fewer
    // the larger the power of two that divides the number of bands.
    const int parts = min(warps / min(bands & -bands, warps), mostParts);
    for (int task = warpIndex(); task < bands * parts; task += warps) {
      const LeafSearch search(triangle, leaves, task / parts * warpLanes);
      Key best = noKey;
      for (int first = task % parts * octet; first < leaves; first += parts * octet) {
        best = min(best, search.keyOfOctet(first));
      }
      if (best != noKey) atomicMin(&nearest[search.row_.slot], search.nearestInOctet(best));
    }
  }

private:
  static constexpr int octet = 8;
  /// 8 gains nothing for 314 leaves.
  static constexpr int mostParts = 4;

  /// Lanes and columns past the end take the last again.
  __device__ LeafSearch(const Triangle<true>& triangle, int leaves, int firstRow)
      : triangle_(triangle),
        last_(leaves - 1),
        firstRow_(firstRow),
        row_(triangle.row(min(firstRow + laneIndex(), last_))) {}

  [[nodiscard]] __device__ float weightTo(int column) const {
    return triangle_.at(row_, triangle_.row(min(column, last_)));
  }

  template <typename Weights>
  [[nodiscard]] __device__ static float leastOf(Weights weightAt) {
    float least = weightAt(0);
#pragma unroll
    for (int k = 1; k < octet; ++k) least = fminf(least, weightAt(k));
    return least;
  }

  /// Octets are aligned, so the tie-breaks of their first columns order them as those of any column would.
  [[nodiscard]] __device__ Key keyOfOctet(int first) const {
    float least = 0;
    if (first < firstRow_) {
      const float* along = &triangle_.inRow(row_, first);
      least = leastOf([&](int k) { return along[k]; });
    } else if (first >= firstRow_ + warpLanes && first + octet - 1 <= last_) {
      const float* down = &triangle_.inRow(triangle_.row(first), row_.slot);
      // Down a column: each row of the triangle is one entry longer than the last.
      least = leastOf([&](int k) { return down[k * first + k * (k + 1) / 2]; });
    } else {
      least = leastOf([&](int k) { return weightTo(first + k); });
    }
    return keyOf(least / 2, row_.slot ^ first);
  }

  [[nodiscard]] __device__ Key nearestInOctet(Key ofOctet) const {
    const int first = neighbourOf(row_.slot, ofOctet);
    Key nearest = noKey;
#pragma unroll
    for (int k = 0; k < octet; ++k) {
      const int column = min(first + k, last_);
      nearest = min(nearest, keyOf(weightTo(column) / 2, row_.slot ^ column));
    }
    return nearest;
  }

  const Triangle<true>& triangle_;
  int last_;
  int firstRow_;
  Triangle<true>::Row row_;
};

}  // namespace coppice::cuda
