#include "ward/cuda/Labelling.cuh"
#include "ward/cuda/StoredTrees.h"

namespace coppice::cuda {
namespace {

constexpr int treeThreads = 256;

struct LinkageMatrix {
  const double* rows;

  [[nodiscard]] __device__ Children childrenAt(int rank) const {
    return {static_cast<NodeId>(rows[4 * rank]), static_cast<NodeId>(rows[4 * rank + 1])};
  }
  [[nodiscard]] __device__ double heightAt(int rank) const { return rows[4 * rank + 2]; }
  [[nodiscard]] __device__ int sizeAt(int rank) const { return static_cast<int>(rows[4 * rank + 3]); }
};

__global__ void __launch_bounds__(treeThreads) label(const Batch batch, std::byte* scratch) {
  const Member member = batch.members[blockIdx.x];
  const LinkageMatrix tree{batch.treeOf(blockIdx.x)};
  const bool onChip = member.leaves <= leavesLabelledOnChip;
  std::byte* memory = onChip ? sharedMemory() : scratch + member.firstRow * labellingBytesPerRow;
  const int count = Labelling(tree, member.leaves, memory).run(batch, blockIdx.x);
  if (threadIdx.x == 0) batch.counts[blockIdx.x] = count;
}

}  // namespace

void labelStoredTrees(const Batch& batch, std::byte* scratch, cudaStream_t stream) {
  const int sharedBytes = std::min(batch.capacity, leavesLabelledOnChip) * labellingBytesPerRow;
  label<<<batch.sets, treeThreads, sharedBytes, stream>>>(batch, scratch);
  check(cudaGetLastError(), "start cutting the trees");
}

}  // namespace coppice::cuda
