// Chooses the pairs that one pass merges.
//
// Reciprocal nearest neighbours alone pair about half the rows at first and far fewer later. A row whose neighbour was
// taken therefore moves on down its list of candidates, for as long as no pair that it passed can be nearer than the
// next candidate. Ward is reducible, so no other pair can be: each merge is still between mutual nearest clusters.
#pragma once

#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

class Pairing {
public:
  static constexpr int bytesPerRow = 24;

  __device__ Pairing(const Stage& stage, const Key* candidates, int live, std::byte* memory)
      : stage_(stage), candidates_(candidates), live_(live) {
    Scratch scratch{memory, live};
    partner_ = scratch.take<int>();
    wanted_ = scratch.take<int>();
    cursor_ = scratch.take<int>();
    size_ = scratch.take<float>();
    squared_ = scratch.take<float>();
    nearestPair_ = scratch.take<float>();
  }

  /// Returns the number of pairs.
  __device__ int run(int sweeps) {
    for (int row = threadIdx.x; row < live_; row += blockDim.x) {
      partner_[row] = none;
      cursor_[row] = 0;
      size_[row] = stage_.cluster(row).size;
      nearestPair_[row] = __uint_as_float(infinityBits);
      want(row, candidates_[row * candidatesPerRow]);
    }
    __syncthreads();
    int pairs = pairMutualWishes();
    for (int sweep = 1, found = pairs; sweep < sweeps && found > 0; ++sweep) {
      for (int row = threadIdx.x; row < live_; row += blockDim.x) {
        if (partner_[row] == none && wanted_[row] != none && partner_[wanted_[row]] != none) moveOn(row);
      }
      __syncthreads();
      pairs += found = pairMutualWishes();
    }
    return pairs;
  }

  /// Writes the next stage's rows and clusters, with the pairs first, and a join for each pair.
  __device__ void record(int pairs, PlanRow* plan, Cluster* clusters, FoundJoin* joins, int leaves) const {
    ListPlaces<2> lists;
    for (int first = 0; first < live_; first += blockDim.x) {
      const int row = first + threadIdx.x;
      const int partner = row < live_ ? partner_[row] : none;
      const bool leads = partner > row;
      const bool isAlone = row < live_ && partner == none;
      const auto [aloneAt, joinAt] = lists.take({isAlone, leads}).at;
      if (!isAlone && !leads) continue;
      const int place = leads ? joinAt : pairs + aloneAt;
      Cluster cluster = stage_.cluster(row);
      if (leads)
        cluster = join(cluster, stage_.cluster(partner), squared_[row], joins, leaves - live_ + joinAt, leaves);
      clusters[place] = cluster;
      plan[place] = {row, static_cast<float>(cluster.size), partner, leads ? squared_[row] : 0};
    }
  }

private:
  static constexpr int none = -1;

  /// The first scan keeps the input's distances as they are, because the scale is not yet known.
  [[nodiscard]] __device__ float squaredOf(Key key) const {
    return stage_.isInput() ? weightOfLeaves(distanceOf(key), stage_.scale) / 2 : distanceOf(key);
  }

  __device__ void want(int row, Key key) {
    const bool isNearest = key != noKey && squaredOf(key) <= nearestPair_[row];
    wanted_[row] = isNearest ? neighbourOf(row, key) : none;
    squared_[row] = squaredOf(key);
  }

  __device__ void moveOn(int row) {
    Key keys[candidatesPerRow];
#pragma unroll
    for (int k = 0; k < candidatesPerRow; ++k) keys[k] = candidates_[row * candidatesPerRow + k];

    const float size = size_[row];
    int cursor = cursor_[row];
    float nearestPair = nearestPair_[row];
    Key next = noKey;
#pragma unroll
    for (int k = 0; k < candidatesPerRow; ++k) {
      if (k != cursor || keys[k] == noKey) continue;
      const int taken = neighbourOf(row, keys[k]);
      const int partner = partner_[taken];
      if (partner == none) {
        next = keys[k];
        continue;
      }
      // Ward's update, for the least distance to the pair that took this candidate (resources/docs/ward.md).
      const float weight = (size + size_[taken]) * squaredOf(keys[k]) +
                           (size + size_[partner]) * squaredAtLeast(keys, row, partner) - size * squared_[taken];
      nearestPair = fminf(nearestPair, squaredDistance(weight, size + size_[taken] + size_[partner]));
      ++cursor;
    }
    cursor_[row] = cursor;
    nearestPair_[row] = nearestPair;
    want(row, next);
  }

  /// A row that is not on the list is no nearer than its last entry. Reading the true distance from the matrix would
  /// find up to six pairs in a hundred more, which does not repay the wait.
  [[nodiscard]] __device__ float squaredAtLeast(const Key (&keys)[candidatesPerRow], int row, int other) const {
    Key bound = keys[0];
#pragma unroll
    for (int k = 1; k < candidatesPerRow; ++k) {
      if (keys[k] != noKey && neighbourOf(row, bound) != other) bound = keys[k];
    }
    return squaredOf(bound);
  }

  __device__ int pairMutualWishes() {
    int pairs = 0;
    for (int first = 0; first < live_; first += blockDim.x) {
      const int row = first + threadIdx.x;
      const int wanted = row < live_ && partner_[row] == none ? wanted_[row] : none;
      const bool mutual = wanted != none && wanted_[wanted] == row;
      if (mutual) partner_[row] = wanted;
      pairs += __syncthreads_count(mutual && row < wanted);
    }
    return pairs;
  }

  Stage stage_;
  const Key* candidates_;
  int live_;
  int* partner_;
  int* wanted_;
  int* cursor_;
  float* size_;
  /// The squared distance to the row that is wanted, and so in the end to the partner.
  float* squared_;
  /// A lower bound on the squared distance to the pairs among the candidates passed.
  float* nearestPair_;
};

}  // namespace coppice::cuda
