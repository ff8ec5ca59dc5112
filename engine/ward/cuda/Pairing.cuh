// Chooses the pairs that one pass merges.
//
// Reciprocal nearest neighbours alone pair about half the rows at first and far fewer later. A row whose neighbour was
// taken therefore moves on down its list of candidates, for as long as no pair that it passed is nearer than the next
// candidate. Ward is reducible, so no other pair can be: each merge is still between mutual nearest clusters.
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

  /// Writes the next stage's rows and clusters, and a join for each pair.
  __device__ void record(PlanRow* plan, Cluster* clusters, FoundJoin* joins, int leaves) const {
    ListPlaces<2> lists;
    for (int first = 0; first < live_; first += blockDim.x) {
      const int row = first + threadIdx.x;
      const int partner = row < live_ ? partner_[row] : none;
      const bool leads = partner > row;
      const bool stays = row < live_ && (partner == none || leads);
      const auto [stayAt, joinAt] = lists.take({stays, leads}).at;
      if (!stays) continue;
      Cluster cluster = stage_.cluster(row);
      if (leads)
        cluster = join(cluster, stage_.cluster(partner), squared_[row], joins, leaves - live_ + joinAt, leaves);
      clusters[stayAt] = cluster;
      plan[stayAt] = {row, partner, static_cast<float>(cluster.size), leads ? squared_[row] : 0};
    }
  }

private:
  static constexpr int none = -1;

  /// The first scan keeps the input's distances as they are, because the scale is not yet known.
  [[nodiscard]] __device__ float squaredOf(Key key) const {
    return stage_.isInput() ? stage_.weightOf(distanceOf(key)) / 2 : distanceOf(key);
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

    // All reads of the matrix are issued before any is used, so their latencies overlap.
    const int from = cursor_[row];
    int to = from;
    Key next = noKey;
    float toPartner[candidatesPerRow];
#pragma unroll
    for (int k = 0; k < candidatesPerRow; ++k) {
      if (k != to || keys[k] == noKey) continue;
      const int partner = partner_[neighbourOf(row, keys[k])];
      if (partner == none) {
        next = keys[k];
      } else {
        toPartner[k] = stage_.row(row)[partner];
        ++to;
      }
    }
    const float size = size_[row];
    float nearestPair = nearestPair_[row];
#pragma unroll
    for (int k = 0; k < candidatesPerRow; ++k) {
      if (k < from || k >= to) continue;
      const int taken = neighbourOf(row, keys[k]);
      const float sizes = size + size_[taken];
      // Ward's update, for the distance to the pair that took this candidate (resources/docs/ward.md).
      const float weight = sizes * squaredOf(keys[k]) + stage_.weightOf(toPartner[k]) - size * squared_[taken];
      nearestPair = fminf(nearestPair, squaredDistance(weight, sizes + size_[partner_[taken]]));
    }
    cursor_[row] = to;
    nearestPair_[row] = nearestPair;
    want(row, next);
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
  /// The squared distance to the nearest pair among the candidates passed.
  float* nearestPair_;
};

}  // namespace coppice::cuda
