#include "compute/cuda/Numbers.cuh"
#include "ward/cuda/Collectives.cuh"
#include "ward/cuda/Scaling.h"

namespace coppice::cuda {
namespace {

constexpr int scalingWarps = 8;

/// One warp's leaf.
template <typename Stored>
struct Leaf {
  std::int64_t set;
  int index;
  SetView leaves;
  bool isCentred;

  __device__ Leaf(const Batch& batch, const Scaling& in, int blocksPerSet)
      : set(blockIdx.x / blocksPerSet),
        index(blockIdx.x % blocksPerSet * scalingWarps + threadIdx.x / warpLanes),
        leaves(batch.members[set].leavesUnder(in.metric)),
        isCentred(std::is_same_v<Stored, double> && in.metric != Metric::Precomputed) {
    if (in.doubles == nullptr) return;
    leaves.data = in.doubles + set * batch.capacity * in.doubleColumns;
    leaves.stride = in.doubleColumns;
    if (comparesRowsOfProducts(in.metric)) leaves.columns = min(leaves.rows, leaves.columns);
  }

  /// Half the number's offset from the centre, as a whole one can overflow. Only float64 is centred, since only it
  /// loses bits. The centre is the median of three leaves, which one outlier cannot drag away from the rest.
  [[nodiscard]] __device__ double halfAt(int column) const {
    const auto at = [&](int leaf) -> double { return static_cast<Wide<Stored>>(rowOf<Stored>(leaves, leaf)[column]); };
    if (!isCentred) return at(index) / 2;
    const double first = at(0);
    const double last = at(leaves.rows - 1);
    return at(index) / 2 - max(min(first, last), min(max(first, last), at(leaves.rows / 2))) / 2;
  }
};

template <typename Stored>
__global__ void findLargest(const Batch batch, const Scaling in, int blocksPerSet) {
  const Leaf<Stored> leaf(batch, in, blocksPerSet);
  if (leaf.index >= leaf.leaves.rows) return;
  double largest = 0;
  for (int column = laneIndex(); column < leaf.leaves.columns; column += warpLanes) {
    largest = fmax(largest, fabs(leaf.halfAt(column)));
  }
  largest = maxOverLanes<warpLanes>(largest);
  if (laneIndex() == 0) atomicMax(&in.largestBits[leaf.set], __double_as_longlong(largest));
}

template <typename Stored>
__global__ void writeLeaves(const Batch batch, const Scaling in, const Points out, int blocksPerSet) {
  const Leaf<Stored> leaf(batch, in, blocksPerSet);
  if (leaf.index >= leaf.leaves.rows) return;
  const double shrink = shrinkFactor(__longlong_as_double(in.largestBits[leaf.set]));
  if (leaf.index == 0 && laneIndex() == 0) batch.heightFactors[leaf.set] = 2 / shrink;
  float* row = out.values + (leaf.set * batch.capacity + leaf.index) * out.width;
  for (int column = laneIndex(); column < out.width; column += warpLanes) {
    const float value = column < leaf.leaves.columns ? leaf.halfAt(column) * shrink : 0;
    const bool isRounding = in.metric == Metric::Precomputed && (value < 0 || column == leaf.index);
    row[column] = isfinite(value) && !isRounding ? value : 0;
  }
}

}  // namespace

void writeScaled(const Batch& batch, const Scaling& scaling, const Points& points, cudaStream_t stream) {
  check(cudaMemsetAsync(scaling.largestBits, 0, batch.sets * sizeof(*scaling.largestBits), stream),
        "clear the workspace");
  const auto blocks = static_cast<int>(divideUp(batch.capacity, scalingWarps));
  withStoredType(scaling.doubles != nullptr ? Scalar::Float64 : scaling.scalar, [&]<typename Stored>(Stored) {
    findLargest<Stored><<<batch.sets * blocks, scalingWarps * warpLanes, 0, stream>>>(batch, scaling, blocks);
    writeLeaves<Stored><<<batch.sets * blocks, scalingWarps * warpLanes, 0, stream>>>(batch, scaling, points, blocks);
  });
  check(cudaGetLastError(), "start scaling the rows");
}

}  // namespace coppice::cuda
