// One block turns a set's joins into SciPy's linkage matrix and fcluster's labels, in steps that do not depend on how
// deep the tree is.
#pragma once

#include "ward/cuda/Collectives.cuh"

namespace coppice::cuda {

class Numbering {
public:
  static constexpr int bytesPerRow = 40;

  /// The joins' squared heights are in units of `1 / scale`.
  __device__ Numbering(const Batch& batch, std::int64_t set, const FoundJoin* joins, float scale, std::byte* memory)
      : joins_(joins),
        leaves_(batch.rowsOf(set)),
        merges_(leaves_ - 1),
        inverseScale_(1.0 / scale),
        heightFactor_(batch.heightFactors != nullptr ? batch.heightFactors[set] : 1) {
    Scratch scratch{memory, leaves_};
    order_ = scratch.take<Key>();
    mergeLinks_ = scratch.take<Link>();
    spareLinks_ = scratch.take<Link>();
    leafLinks_ = scratch.take<Link>();
    rank_ = scratch.take<int>();
    firstWalked_ = scratch.take<int>();
  }

  __device__ void run(const Batch& batch, std::int64_t set) {
    merges_ <= countingSortMerges ? sortByCounting() : sortByNetwork();
    writeTree(batch.trees + set * (batch.capacity - 1) * 4);
    if (batch.labels == nullptr) return;
    const int count = writeLabels(batch.cut, batch.labels + set * batch.capacity);
    if (threadIdx.x == 0) batch.counts[set] = count;
  }

private:
  /// A node lies `offset` leaves from the start of the merge `above`, in the order that fcluster walks.
  struct alignas(8) Link {
    int above;
    int offset;
  };

  [[nodiscard]] __device__ double heightAt(int rank) const {
    return sqrt(static_cast<double>(distanceOf(order_[rank]))) * inverseScale_ * heightFactor_;
  }

  /// Quadratic, but with no barrier between steps.
  __device__ void sortByCounting() {
    auto* unsorted = reinterpret_cast<Key*>(spareLinks_);
    for (int i = threadIdx.x; i < merges_; i += blockDim.x) unsorted[i] = keyOf(joins_[i].squaredHeight, i);
    __syncthreads();
    const Teams teams(merges_, warpLanes);
    for (int done = 0; done < merges_; done += teams.count) {
      const int join = done + teams.index;
      const Key key = unsorted[min(join, merges_ - 1)];
      int rank = 0;
#pragma unroll 8
      for (int other = teams.lane; other < merges_; other += teams.lanes) rank += unsorted[other] < key;
      for (int step = teams.lanes / 2; step > 0; step /= 2) rank += __shfl_xor_sync(allLanes, rank, step);
      if (join < merges_ && teams.lane == 0) order_[rank_[join] = rank] = key;
    }
    __syncthreads();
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

  __device__ void writeTree(double* tree) {
    const auto sortedId = [&](NodeId node) { return node < leaves_ ? node : leaves_ + rank_[node - leaves_]; };
    const auto linkOf = [&](NodeId id) -> Link& { return id < leaves_ ? leafLinks_[id] : mergeLinks_[id - leaves_]; };
    for (int rank = threadIdx.x; rank < merges_; rank += blockDim.x) {
      const FoundJoin join = joins_[tieBreakOf(order_[rank])];
      const NodeId left = min(sortedId(join.first), sortedId(join.second));
      const NodeId right = max(sortedId(join.first), sortedId(join.second));
      double* row = tree + std::int64_t{rank} * 4;
      row[0] = left;
      row[1] = right;
      row[2] = heightAt(rank);
      row[3] = join.size;

      // fcluster walks inner children before leaves.
      const bool rightFirst = left < leaves_ && right >= leaves_;
      const int leftSize = left < leaves_ ? 1 : joins_[tieBreakOf(order_[left - leaves_])].size;
      firstWalked_[rank] = rightFirst ? join.size - 1 : leftSize;
      linkOf(rightFirst ? right : left) = {rank, 0};
      linkOf(rightFirst ? left : right) = {rank, firstWalked_[rank]};
      if (rank == merges_ - 1) mergeLinks_[rank] = {rank, 0};
    }
    __syncthreads();
  }

  /// Pointer jumping: afterwards every merge's link gives its offset from the root.
  __device__ void linkMergesToRoot() {
    for (bool unfinished = true; unfinished;) {
      bool mine = false;
      for (int rank = threadIdx.x; rank < merges_; rank += blockDim.x) {
        const Link link = mergeLinks_[rank];
        const Link next = mergeLinks_[link.above];
        spareLinks_[rank] = {next.above, link.offset + next.offset};
        mine |= next.above != merges_ - 1;
      }
      unfinished = __syncthreads_or(mine);
      Link* jumped = spareLinks_;
      spareLinks_ = mergeLinks_;
      mergeLinks_ = jumped;
    }
  }

  /// Returns the number of clusters.
  __device__ int writeLabels(const CutRule& cut, std::int32_t* labels) {
    const bool byHeight = cut.kind == CutRule::Kind::Height;
    const int asked = cut.clustersFor(leaves_);
    if (leaves_ < 2 || (!byHeight && asked >= leaves_)) {
      for (int leaf = threadIdx.x; leaf < leaves_; leaf += blockDim.x) labels[leaf] = leaf;
      return leaves_;
    }
    linkMergesToRoot();

    // Each gap between two leaves of the walk belongs to one merge, and starts a cluster if that merge is not made.
    const double threshold = byHeight ? cut.value : heightAt(leaves_ - asked - 1);
    int* labelAt = rank_;
    for (int rank = threadIdx.x; rank < merges_; rank += blockDim.x) {
      labelAt[mergeLinks_[rank].offset + firstWalked_[rank]] = heightAt(rank) > threshold;
    }
    __syncthreads();
    ListPlaces<1> gaps;
    for (int first = 0; first < leaves_; first += blockDim.x) {
      const int position = first + threadIdx.x;
      const bool starts = position > 0 && position < leaves_ && labelAt[position] != 0;
      const int before = gaps.take({starts}).at[0];
      if (position < leaves_) labelAt[position] = before + starts;
    }
    __syncthreads();
    for (int leaf = threadIdx.x; leaf < leaves_; leaf += blockDim.x) {
      labels[leaf] = labelAt[mergeLinks_[leafLinks_[leaf].above].offset + leafLinks_[leaf].offset];
    }
    return gaps.length(0) + 1;
  }

  const FoundJoin* joins_;
  int leaves_;
  int merges_;
  double inverseScale_;
  double heightFactor_;
  /// Squared height and join, sorted.
  Key* order_;
  Link* mergeLinks_;
  Link* spareLinks_;
  Link* leafLinks_;
  int* rank_;
  /// The size of the child that fcluster walks first.
  int* firstWalked_;
};

}  // namespace coppice::cuda
