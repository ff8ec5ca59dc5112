// The short list of near neighbours that a pass keeps for each row.
#pragma once

#include "ward/cuda/Collectives.cuh"

namespace coppice::cuda {

/// The two smallest keys in one part of a row.
struct NearestTwo {
  Key first = noKey;
  Key second = noKey;

  __device__ void offer(Key key) {
    const bool leads = key < first;
    second = leads ? first : min(second, key);
    first = leads ? key : first;
  }
};

/// The smallest key in one part of a row, and only the distance of the next, which takes half the instructions.
struct NearestAndBound {
  Key first = noKey;
  float bound = __builtin_huge_valf();

  __device__ void offer(Key key) {
    // The distance of `noKey` is NaN, which `fmaxf` would pass over.
    bound = __uint_as_float(
        min(__float_as_uint(bound), max(static_cast<unsigned>(key >> 32), static_cast<unsigned>(first >> 32))));
    first = min(first, key);
  }

  /// Its second key names no neighbour, and ends a list that comes to it.
  [[nodiscard]] __device__ NearestTwo asTwo() const { return {first, keyOf(bound, -1)}; }
};

/// Writes a row's smallest keys in order, from the parts that `Lanes` neighbouring lanes hold. The list ends early once
/// a part has given both of its own, because that part may have held the next one too. The whole warp must call it;
/// null `candidates` are not written.
template <int Lanes, int Parts>
__device__ void storeCandidates(NearestTwo (&parts)[Parts], Key* candidates) {
  constexpr int keysPerLane = (candidatesPerRow + Lanes - 1) / Lanes;
  const int lane = laneIndex() % Lanes;
  const unsigned team = allLanes >> (warpLanes - Lanes) << (laneIndex() - lane);
  Key mine[keysPerLane];
#pragma unroll
  for (Key& key : mine) key = noKey;
  bool ended = false;
#pragma unroll
  for (int k = 0; k < candidatesPerRow; ++k) {
    Key smallest = noKey;
#pragma unroll
    for (const NearestTwo& part : parts) smallest = min(smallest, part.first);
    smallest = minOverLanes(smallest, Lanes);
    ended |= tieBreakOf(smallest) < 0;
    if (lane == k % Lanes && !ended) mine[k / Lanes] = smallest;
    bool spent = false;
#pragma unroll
    for (NearestTwo& part : parts) {
      if (part.first != smallest) continue;
      spent |= part.second == noKey;
      part = {part.second, noKey};
    }
    ended |= (__ballot_sync(allLanes, spent) & team) != 0;
    if (Lanes == warpLanes && ended) break;
  }
#pragma unroll
  for (int k = 0, place = lane; k < keysPerLane; ++k, place += Lanes) {
    if (candidates != nullptr && place < candidatesPerRow) candidates[place] = mine[k];
  }
}

/// The same for a warp whose lanes hold one part each.
__device__ inline void storeCandidates(NearestTwo part, Key* candidates) {
  NearestTwo parts[] = {part};
  storeCandidates<warpLanes>(parts, candidates);
}

}  // namespace coppice::cuda
