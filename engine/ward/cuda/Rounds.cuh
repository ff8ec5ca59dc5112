// One block merges a set to its root, all reciprocal nearest pairs at once, updating one triangle of weights in place.
// A triangle is symmetric by construction, so the closest pair of all is always reciprocal and rounds cannot spin.
#pragma once

#include <type_traits>

#include "ward/cuda/LastRounds.cuh"
#include "ward/cuda/LeafSearch.cuh"
#include "ward/cuda/Triangle.cuh"

namespace coppice::cuda {

inline constexpr int roundsBytesPerRow = 76;

/// A cluster keeps its slot, its row of the triangle, for life.
template <bool OnChip>
class Rounds {
public:
  __device__ Rounds(int live, float* triangle, std::byte* memory) : triangle_(triangle), live_(live), searches_(live) {
    Scratch scratch{memory, live};
    clusters_ = scratch.take<Cluster>();
    plan_ = scratch.take<PlanRow>();
    nextPlan_ = scratch.take<PlanRow>();
    nearest_ = scratch.take<Key>();
    nextNearest_ = scratch.take<Key>();
    toSearch_ = scratch.take<int>();
    toMerge_ = scratch.take<int>();
    wantedInRound_ = scratch.take<int>();
  }

  /// Takes over the stage's clusters. It is a barrier.
  __device__ void start(const Stage& stage) {
    for (int slot = threadIdx.x; slot < live_; slot += blockDim.x) {
      clusters_[slot] = stage.cluster(slot);
      plan_[slot] = {slot, static_cast<float>(stage.cluster(slot).size), -1, 0};
      nearest_[slot] = noKey;
      toSearch_[slot] = slot;
      wantedInRound_[slot] = -1;
    }
    __syncthreads();
  }

  /// Takes over the stage's clusters and its matrix. Returns the bits of the largest input distance, which set the
  /// weights' scale: `known`, unless the stage is the input itself.
  __device__ unsigned load(const Stage& stage, unsigned known) {
    __shared__ unsigned largest;
    if (threadIdx.x == 0) largest = 0;
    start(stage);
    const unsigned mine = maxOverLanes<warpLanes>(copyTriangle(stage));
    if (laneIndex() == 0) atomicMax(&largest, mine);
    __syncthreads();
    if (!stage.isInput()) return known;
    const float scale = scaleFor(largest);
    const auto entries = static_cast<Index>(triangleEntries(live_));
#pragma unroll 4
    for (Index i = threadIdx.x; i < entries; i += blockDim.x) triangle_[i] = weightOfLeaves(triangle_[i], scale);
    __syncthreads();
    return largest;
  }

  /// Runs rounds until at most `clusters` are left.
  __device__ void mergeDownTo(int clusters, FoundJoin* joins, int leaves) {
    for (int round = 0; live_ > clusters; ++round) {
      findNeighbours(round == 0 && live_ == leaves);
      __syncthreads();
      if constexpr (!OnChip) markWanted(round);
      pairReciprocalNeighbours(round, joins, leaves);
      __syncthreads();
      updateMergedRows();
      __syncthreads();
      chooseNextRefresh();
    }
  }

  /// Writes the clusters that are left, and the lower half of their matrix, for `load`. Returns how many there are.
  __device__ int store(float* weights, Cluster* clusters) const {
    for (int row = threadIdx.x / warpLanes; row < live_; row += blockDim.x / warpLanes) {
      const int slot = plan_[row].first;
      if (laneIndex() == 0) clusters[row] = clusters_[slot];
      for (int column = laneIndex(); column < row; column += warpLanes) {
        weights[row * paddedWidth(live_) + column] = triangle_.at(slot, plan_[column].first);
      }
    }
    return live_;
  }

  __device__ void mergeToRoot(FoundJoin* joins, int leaves) {
    mergeDownTo(warpLanes, joins, leaves);
    if (threadIdx.x < warpLanes && live_ > 1) {
      const int slot = plan_[min(laneIndex(), live_ - 1)].first;
      const auto weightTo = [&](int other) { return triangle_.at(slot, plan_[other].first); };
      LastRounds(live_, clusters_[slot], weightTo).mergeToRoot(joins, leaves);
    }
    __syncthreads();
  }

private:
  using Index = typename Triangle<OnChip>::Index;
  using Row = typename Triangle<OnChip>::Row;
  using Sum = std::conditional_t<OnChip, float, double>;

  /// Which rows look for their nearest neighbour again, besides those that have just merged.
  enum class Refresh { Wanted, Lost, All };

  /// Reads the whole input, so that a NaN on either side of the diagonal is met, but only half of our own matrices.
  __device__ unsigned copyTriangle(const Stage& stage) {
    constexpr int rowsInFlight = 8;
    const int warps = blockDim.x / warpLanes;
    unsigned largest = 0;
    for (int first = threadIdx.x / warpLanes * rowsInFlight; first < live_; first += warps * rowsInFlight) {
      const int columns = stage.isInput() ? live_ : min(first + rowsInFlight, live_);
#pragma unroll 2
      for (int column = laneIndex(); column < columns; column += warpLanes) {
        float loaded[rowsInFlight];
#pragma unroll
        for (int k = 0; k < rowsInFlight; ++k) loaded[k] = __ldcg(stage.row(min(first + k, live_ - 1)) + column);
#pragma unroll
        for (int k = 0, row = first; k < rowsInFlight; ++k, ++row) {
          largest = max(largest, magnitudeBits(loaded[k]));
          // An infinite diagonal keeps a row from finding itself.
          if (column <= row && row < live_)
            triangle_.at(row, column) = column < row ? loaded[k] : __uint_as_float(infinityBits);
        }
      }
    }
    return largest;
  }

  __device__ void findNeighbours(bool areAllLeaves) {
    if constexpr (!OnChip) {
      findNeighboursByTeams();
    } else if (areAllLeaves) {
      LeafSearch::run(triangle_, live_, nearest_);
    } else {
      findNeighboursByWarps();
    }
  }

  [[nodiscard]] __device__ Key keyBetween(const Row& row, float size, const Row& column, float columnSize) const {
    return keyOf(squaredDistance(triangle_.at(row, column), size + columnSize), row.slot ^ column.slot);
  }

  /// On chip a search is bound by its instructions, so a warp takes several rows, which share the work on each column.
  __device__ void findNeighboursByWarps() {
    constexpr int together = rowsSearchedTogether;
    const int warp = warpIndex();
    for (int first = warp * together; first < searches_; first += blockDim.x / warpLanes * together) {
      Row rows[together];
      float sizes[together];
      Key nearest[together];
#pragma unroll
      for (int k = 0; k < together; ++k) {
        const PlanRow row = plan_[toSearch_[min(first + k, searches_ - 1)]];
        rows[k] = triangle_.row(row.first);
        sizes[k] = row.size;
        nearest[k] = noKey;
      }
#pragma unroll 1
      for (int i = laneIndex(); i < live_; i += warpLanes) {
        const PlanRow planned = plan_[i];
        const Row column = triangle_.row(planned.first);
#pragma unroll
        for (int k = 0; k < together; ++k) {
          nearest[k] = min(nearest[k], keyBetween(rows[k], sizes[k], column, planned.size));
        }
      }
#pragma unroll
      for (int k = 0; k < together; ++k) {
        const Key key = minOverLanes(nearest[k], warpLanes);
        if (laneIndex() == 0) nearest_[rows[k].slot] = key;
      }
    }
  }

  /// Off chip, rows are long and few are searched, so each gets as many threads as there are.
  __device__ void findNeighboursByTeams() {
    if (searches_ == 0) return;
    const Teams teams(searches_, live_);
    const int firstTeamOfWarp = teams.lanes < warpLanes ? teams.index - laneIndex() / teams.lanes : teams.index;
    for (int done = 0; done + firstTeamOfWarp < searches_; done += teams.count) {
      const int task = done + teams.index;
      const PlanRow planned = plan_[toSearch_[min(task, searches_ - 1)]];
      const Row row = triangle_.row(planned.first);
      Key nearest = noKey;
#pragma unroll 4
      for (int i = teams.lane; i < live_; i += teams.lanes) {
        nearest = min(nearest, keyBetween(row, planned.size, triangle_.row(plan_[i].first), plan_[i].size));
      }
      nearest = minOverLanes(nearest, teams.lanes);
      if (task < searches_ && teams.lane % warpLanes == 0) atomicMin(&nearest_[row.slot], nearest);
    }
  }

  __device__ void markWanted(int round) {
    for (int i = threadIdx.x; i < live_; i += blockDim.x) {
      const int slot = plan_[i].first;
      if (nearest_[slot] != noKey) wantedInRound_[neighbourOf(slot, nearest_[slot])] = round;
    }
    __syncthreads();
  }

  [[nodiscard]] __device__ bool isReciprocal(int slot, Key key) const {
    return key != noKey && nearest_[neighbourOf(slot, key)] == key;
  }

  __device__ void pairReciprocalNeighbours(int round, FoundJoin* joins, int leaves) {
    ListPlaces<3> lists;
    for (int first = 0; first < live_; first += blockDim.x) {
      const bool exists = first + threadIdx.x < live_;
      const int slot = exists ? plan_[first + threadIdx.x].first : 0;
      const Key key = exists ? nearest_[slot] : noKey;
      const int neighbour = key != noKey ? neighbourOf(slot, key) : slot;
      const bool merges = isReciprocal(slot, key);
      const bool leads = merges && slot < neighbour;
      const bool stays = exists && (leads || !merges);
      const bool lost = key == noKey || refresh_ == Refresh::All || isReciprocal(neighbour, nearest_[neighbour]);
      const bool searches =
          stays && lost && (OnChip || leads || refresh_ != Refresh::Wanted || wantedInRound_[slot] == round);
      const auto [stayAt, mergeAt, searchAt] = lists.take({stays, leads, searches}).at;
      if (!stays) continue;

      Cluster cluster = clusters_[slot];
      if (leads) {
        cluster = join(cluster, clusters_[neighbour], distanceOf(key), joins, leaves - live_ + mergeAt, leaves);
        clusters_[slot] = cluster;
        toMerge_[mergeAt] = stayAt;
      }
      if (searches) toSearch_[searchAt] = stayAt;
      nextPlan_[stayAt] = {slot, static_cast<float>(cluster.size), leads ? neighbour : -1, leads ? distanceOf(key) : 0};
      nextNearest_[slot] = lost ? noKey : key;
    }
    live_ = lists.length(0);
    pairs_ = lists.length(1);
    searches_ = lists.length(2);
    exchange(plan_, nextPlan_);
    exchange(nearest_, nextNearest_);
  }

  /// Each new weight is the sum of up to four old ones that no other thread touches.
  __device__ void updateMergedRows() {
    if (pairs_ == 0) return;
    const Teams teams(pairs_, live_);
    for (int task = teams.index; task < pairs_; task += teams.count) {
      const PlanRow pair = plan_[toMerge_[task]];
      updateAgainstSingles(pair, teams);
      // The weight between two pairs falls to the later one.
      for (int earlier = teams.lane; earlier < task; earlier += teams.lanes) {
        const PlanRow other = plan_[toMerge_[earlier]];
        const auto toPair = [&](int slot) {
          return Sum{triangle_.at(pair.first, slot)} + triangle_.at(pair.second, slot);
        };
        triangle_.at(pair.first, other.first) = mergedWeight(toPair(other.first) + toPair(other.second), pair, other);
      }
    }
  }

  __device__ void updateAgainstSingles(const PlanRow& pair, const Teams& teams) {
    constexpr int together = weightsUpdatedTogether;
    const Row first = triangle_.row(pair.first);
    const Row second = triangle_.row(pair.second);
    for (int start = teams.lane; start < live_; start += together * teams.lanes) {
      // All reads come before the writes, so that they overlap.
      bool isSingle[together];
      float* entries[together];
      float weights[together];
#pragma unroll
      for (int k = 0, i = start; k < together; ++k, i += teams.lanes) {
        const PlanRow planned = plan_[min(i, live_ - 1)];
        const Row column = triangle_.row(planned.first);
        isSingle[k] = (i < live_) & (planned.second < 0);
        entries[k] = &triangle_.at(first, column);
        const float* toSecond = &triangle_.at(second, column);
        weights[k] = mergedWeight(isSingle[k] ? Sum{*entries[k]} + *toSecond : 0, pair, planned);
      }
#pragma unroll
      for (int k = 0; k < together; ++k) {
        if (isSingle[k]) *entries[k] = weights[k];
      }
    }
  }

  /// Off chip, searching every row that lost its neighbour would be cubic where all rows point at the next to merge.
  /// Rows then wait until one points at them, or until merges have paid for a search of all.
  __device__ void chooseNextRefresh() {
    constexpr int searchesPerMerge = 6;
    credit_ += searchesPerMerge * pairs_;
    // A merge can tie with a neighbour that is already noted, and leave pointers that run in a circle.
    if (pairs_ == 0 && searches_ == 0) {
      refresh_ = Refresh::All;
    } else if (credit_ >= live_) {
      refresh_ = Refresh::Lost;
      credit_ = 0;
    } else {
      refresh_ = Refresh::Wanted;
    }
  }

  template <typename T>
  __device__ static void exchange(T*& first, T*& second) {
    T* held = first;
    first = second;
    second = held;
  }

  Triangle<OnChip> triangle_;
  Cluster* clusters_;
  /// The live clusters, in order of slot.
  PlanRow* plan_;
  PlanRow* nextPlan_;
  /// By slot; `noKey` once the neighbour has merged.
  Key* nearest_;
  Key* nextNearest_;
  /// Places in `plan_`.
  int* toSearch_;
  int* toMerge_;
  int* wantedInRound_;
  int live_;
  int searches_;
  int pairs_ = 0;
  int credit_ = 0;
  Refresh refresh_ = Refresh::Wanted;
};

}  // namespace coppice::cuda
