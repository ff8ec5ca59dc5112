// One block sorts a set's joins into SciPy's linkage matrix.
#pragma once

#include "ward/cuda/Labelling.cuh"

namespace coppice::cuda {

/// The test that `TreeFacts` describes. Each number's bits are moved to the top of a word, so that all types read
/// alike.
__device__ inline bool leavesDiffer(const SetView& leaves, Metric metric, int first, int second) {
  const auto bitsAt = [&](int row, int column) -> std::int64_t {
    const std::int64_t index = row * leaves.stride + column;
    if (leaves.scalar == Scalar::Float64) return static_cast<const std::int64_t*>(leaves.data)[index];
    if (leaves.scalar == Scalar::Float32) return Key{static_cast<const std::uint32_t*>(leaves.data)[index]} << 32;
    return Key{static_cast<const std::uint16_t*>(leaves.data)[index]} << 48;
  };
  if (metric == Metric::Precomputed) return bitsAt(first, second) > 0 && bitsAt(second, first) > 0;
  for (int column = 0; column < leaves.columns; ++column) {
    const Key a = bitsAt(first, column);
    const Key b = bitsAt(second, column);
    // 0 and -0 are equal.
    if (a != b && (a | b) << 1 != 0) return true;
  }
  return false;
}

class Numbering {
public:
  static constexpr int bytesPerRow = 12 + labellingBytesPerRow;

  /// The joins' squared heights are in units of `1 / scale`.
  __device__ Numbering(const Batch& batch, std::int64_t set, const FoundJoin* joins, float scale, std::byte* memory)
      : joins_(joins),
        leaves_(batch.rowsOf(set)),
        merges_(leaves_ - 1),
        inverseScale_(1.0 / scale),
        heightFactor_(batch.heightFactors != nullptr ? batch.heightFactors[set] : 1) {
    Scratch scratch{memory, leaves_};
    order_ = scratch.take<Key>();
    spare_ = scratch.next;
    rank_ = reinterpret_cast<int*>(spare_ + leaves_ * labellingBytesPerRow);
  }

  /// Writes whichever of the set's tree, labels and report the batch asks for.
  __device__ void run(const Batch& batch, std::int64_t set) {
    if (merges_ > 0) merges_ <= countingSortMerges ? sortByCounting() : sortByNetwork();
    if (double* tree = batch.treeOf(set)) writeTree(tree);
    const int count = batch.forest.labels != nullptr ? Labelling(*this, leaves_, spare_).run(batch, set) : 0;
    if (batch.members != nullptr) {
      report(batch, set, count);
    } else if (threadIdx.x == 0) {
      batch.counts[set] = count;
    }
  }

  [[nodiscard]] __device__ Children childrenAt(int rank) const {
    const auto sortedId = [&](NodeId node) { return node < leaves_ ? node : leaves_ + rank_[node - leaves_]; };
    const FoundJoin join = joins_[tieBreakOf(order_[rank])];
    return {min(sortedId(join.first), sortedId(join.second)), max(sortedId(join.first), sortedId(join.second))};
  }
  [[nodiscard]] __device__ int sizeAt(int rank) const { return joins_[tieBreakOf(order_[rank])].size; }
  [[nodiscard]] __device__ double heightAt(int rank) const {
    return sqrt(static_cast<double>(distanceOf(order_[rank]))) * inverseScale_ * heightFactor_;
  }

private:
  /// Each warp sorts a run of keys, and a key's rank is the sum of its places in all runs. That is quadratic, but has
  /// no barrier between steps.
  __device__ void sortByCounting() {
    auto* runs = reinterpret_cast<Key*>(spare_);
    for (int first = threadIdx.x - laneIndex(); first < merges_; first += blockDim.x) {
      const int join = first + laneIndex();
      const Key key = join < merges_ ? keyOf(joins_[join].squaredHeight, join) : noKey;
      int place = first;
#pragma unroll 8
      for (int lane = 0; lane < warpLanes; ++lane) {
        place += keyOf(__shfl_sync(allLanes, distanceOf(key), lane), first + lane) < key;
      }
      if (join < merges_) runs[place] = key;
    }
    __syncthreads();
    const Teams teams(merges_, divideUp(merges_, warpLanes));
    for (int done = 0; done < merges_; done += teams.count) {
      const Key key = runs[min(done + teams.index, merges_ - 1)];
      int rank = 0;
#pragma unroll 2
      for (int first = teams.lane * warpLanes; first < merges_; first += teams.lanes * warpLanes) {
        rank += placeInRun(key, runs + first, merges_ - first);
      }
      for (int step = teams.lanes / 2; step > 0; step /= 2) rank += __shfl_xor_sync(allLanes, rank, step);
      if (done + teams.index < merges_ && teams.lane == 0) order_[rank_[tieBreakOf(key)] = rank] = key;
    }
    __syncthreads();
  }

  /// How many keys of a sorted run are smaller. The run ends early if only `left` keys are left.
  [[nodiscard]] __device__ static int placeInRun(Key key, const Key* run, int left) {
    int place = 0;
#pragma unroll
    for (int step = warpLanes / 2; step > 0; step /= 2) place += run[min(place + step, left) - 1] < key ? step : 0;
    return min(place + (run[min(place, left - 1)] < key), left);
  }

  /// A bitonic network whose comparisons all point one way, so the length need not be a power of two.
  __device__ void sortByNetwork() {
    for (int i = threadIdx.x; i < merges_; i += blockDim.x) order_[i] = keyOf(joins_[i].squaredHeight, i);
    __syncthreads();
    for (int run = 1; run < merges_; run *= 2) {
      for (int gap = run; gap > 0; gap /= 2) {
        for (int pair = threadIdx.x;; pair += blockDim.x) {
          const int low = 2 * pair - (pair & (gap - 1));
          const int high = gap == run ? low ^ (2 * run - 1) : low + gap;
          if (low >= merges_) break;
          if (high >= merges_) continue;
          const Key first = order_[low];
          const Key second = order_[high];
          order_[low] = min(first, second);
          order_[high] = max(first, second);
        }
        __syncthreads();
      }
    }
    for (int rank = threadIdx.x; rank < merges_; rank += blockDim.x) rank_[tieBreakOf(order_[rank])] = rank;
    __syncthreads();
  }

  __device__ void writeTree(double* tree) const {
    for (int rank = threadIdx.x; rank < merges_; rank += blockDim.x) {
      const auto [left, right] = childrenAt(rank);
      double* row = tree + std::int64_t{rank} * 4;
      row[0] = left;
      row[1] = right;
      row[2] = heightAt(rank);
      row[3] = sizeAt(rank);
    }
  }

  [[nodiscard]] __device__ NodeId firstLeafOf(NodeId node) const {
    while (node >= leaves_) node = childrenAt(node - leaves_).left;
    return node;
  }

  __device__ void report(const Batch& batch, std::int64_t set, int count) const {
    SetReport& report = batch.reportOf(set);
    const double blur = blurHeight(batch.metric, report.rows.largest);
    for (int rank = threadIdx.x; rank < merges_ && heightAt(rank) < blur; rank += blockDim.x) {
      const auto [left, right] = childrenAt(rank);
      const SetView leaves = batch.members[set].leavesUnder(batch.metric);
      if (leavesDiffer(leaves, batch.metric, firstLeafOf(left), firstLeafOf(right))) {
        atomicAdd(&report.tree.blurredMerges, 1);
      }
    }
    if (threadIdx.x != 0) return;
    report.tree.merges = max(merges_, 0);
    report.topHeight = merges_ > 0 ? heightAt(merges_ - 1) : 0;
    report.count = count;
  }

  const FoundJoin* joins_;
  int leaves_;
  int merges_;
  double inverseScale_;
  double heightFactor_;
  /// Squared height and join, sorted.
  Key* order_;
  /// For sorting, and then for labelling.
  std::byte* spare_;
  int* rank_;
};

}  // namespace coppice::cuda
