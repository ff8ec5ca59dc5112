// One block cuts a sorted tree into fcluster's labels, in steps that do not depend on how deep the tree is.
#pragma once

#include "ward/cuda/Collectives.cuh"

namespace coppice::cuda {

/// A merge of a sorted tree, by SciPy's numbers.
struct Children {
  NodeId left;
  NodeId right;
};

/// `Tree` gives `childrenAt`, `sizeAt` and `heightAt` for the merge of each rank.
template <typename Tree>
class Labelling {
public:
  __device__ Labelling(const Tree& tree, int leaves, std::byte* memory)
      : tree_(tree), leaves_(leaves), merges_(leaves - 1) {
    Scratch scratch{memory, leaves};
    mergeLinks_ = scratch.take<Link>();
    spareLinks_ = scratch.take<Link>();
    leafLinks_ = scratch.take<Link>();
    firstWalked_ = scratch.take<int>();
    labelAt_ = scratch.take<int>();
  }

  /// Writes a label for each row of one of the batch's sets, and returns the number of distinct ones.
  __device__ int run(const Batch& batch, std::int64_t set) {
    const int kept = batch.members != nullptr ? batch.members[set].protectedRows() : 0;
    std::int32_t* labels = batch.labelsOf(set);
    const bool lists = batch.forest.rowsByLabel != nullptr;
    std::int32_t* rowsByLabel = lists ? batch.forest.rowsByLabel + batch.members[set].firstRow : nullptr;
    std::int32_t* ends = lists ? batch.forest.clusterEnds + batch.members[set].firstRow : nullptr;
    const bool byHeight = batch.cut.kind == CutRule::Kind::Height;
    const int asked = batch.cut.clustersFor(leaves_);
    const bool byRow = leaves_ < 2 || (!byHeight && asked >= leaves_);
    for (int row = threadIdx.x; row < kept + (byRow ? leaves_ : 0); row += blockDim.x) {
      labels[row] = row;
      if (lists) ends[rowsByLabel[row] = row] = row + 1;
    }
    if (byRow) return kept + leaves_;

    linkChildren();
    linkMergesToRoot();
    const int clusters = numberGaps(byHeight ? batch.cut.value : tree_.heightAt(leaves_ - asked - 1));
    for (int leaf = threadIdx.x; leaf < leaves_; leaf += blockDim.x) {
      const int position = mergeLinks_[leafLinks_[leaf].above].offset + leafLinks_[leaf].offset;
      const int label = labelAt_[position];
      labels[kept + leaf] = kept + label;
      if (!lists) continue;
      rowsByLabel[kept + position] = kept + leaf;
      if (position == leaves_ - 1 || labelAt_[position + 1] != label) ends[kept + label] = kept + position + 1;
      if (leaf >= clusters) ends[kept + leaf] = kept + leaves_;
    }
    return kept + clusters;
  }

private:
  /// A node lies `offset` leaves from the start of the merge `above`, in the order that fcluster walks.
  struct alignas(8) Link {
    int above;
    int offset;
  };

  __device__ void linkChildren() {
    const auto linkOf = [&](NodeId id) -> Link& { return id < leaves_ ? leafLinks_[id] : mergeLinks_[id - leaves_]; };
    for (int rank = threadIdx.x; rank < merges_; rank += blockDim.x) {
      const auto [left, right] = tree_.childrenAt(rank);
      // fcluster walks inner children before leaves.
      const bool rightFirst = left < leaves_ && right >= leaves_;
      const NodeId first = rightFirst ? right : left;
      firstWalked_[rank] = first < leaves_ ? 1 : tree_.sizeAt(first - leaves_);
      linkOf(first) = {rank, 0};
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

  /// Each gap between two leaves of the walk belongs to one merge, and starts a cluster if that merge is not made.
  /// Returns the number of clusters.
  __device__ int numberGaps(double threshold) {
    for (int rank = threadIdx.x; rank < merges_; rank += blockDim.x) {
      labelAt_[mergeLinks_[rank].offset + firstWalked_[rank]] = tree_.heightAt(rank) > threshold;
    }
    __syncthreads();
    ListPlaces<1> gaps;
    for (int first = 0; first < leaves_; first += blockDim.x) {
      const int position = first + threadIdx.x;
      const bool starts = position > 0 && position < leaves_ && labelAt_[position] != 0;
      const int before = gaps.take({starts}).at[0];
      if (position < leaves_) labelAt_[position] = before + starts;
    }
    __syncthreads();
    return gaps.length(0) + 1;
  }

  const Tree& tree_;
  int leaves_;
  int merges_;
  Link* mergeLinks_;
  Link* spareLinks_;
  Link* leafLinks_;
  /// The size of the child that fcluster walks first.
  int* firstWalked_;
  /// By position in the walk.
  int* labelAt_;
};

}  // namespace coppice::cuda
