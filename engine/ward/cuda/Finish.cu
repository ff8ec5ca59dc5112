#include <math_constants.h>

#include <algorithm>
#include <bit>

#include "ward/cuda/Finish.cuh"
#include "ward/cuda/MatrixWard.h"
#include "ward/cuda/Numbering.cuh"
#include "ward/cuda/Rounds.cuh"

namespace coppice::cuda {
namespace {

static_assert(roundsBytesPerRow <= scratchBytesPerRow && Numbering::bytesPerRow <= roundsBytesPerRow);

int onChipBytes(int rows) {
  return static_cast<int>(rows * roundsBytesPerRow + triangleEntries(rows) * sizeof(float));
}

/// Only matrices that nobody has checked come here, and those are not members of a group.
__device__ void markFaulty(const Batch& batch, std::int64_t set) {
  for (int i = threadIdx.x; i < (batch.capacity - 1) * 4; i += blockDim.x) batch.treeOf(set)[i] = CUDART_NAN;
  for (int row = threadIdx.x; row < batch.capacity; row += blockDim.x) batch.labelsOf(set)[row] = -1;
  if (threadIdx.x == 0) batch.counts[set] = -1;
}

__global__ void __launch_bounds__(mostThreads) finish(const MatrixJob job, int sharedBytes) {
  const std::int64_t set = blockIdx.x;
  const SetState state = job.work.states != nullptr ? job.work.states[set] : SetState{};
  const int rows = job.batch.rowsOf(set);
  int live = rows - state.joins;
  Stage stage = job.stageAfter(set, state.passes, live, state.largest);
  FoundJoin* joins = job.work.joins + set * job.batch.capacity;
  std::byte* scratch = globalScratch(job.batch, job.work, set);
  if (threadIdx.x == 0 && job.batch.members != nullptr) {
    Route& route = job.batch.reportOf(set).route;
    route.onChip = live <= job.tuning.onChipRows;
    route.passes = rows > job.tuning.onChipRows ? state.passes : 0;
    route.tensorCores = job.fromTensorCores();
  }

  unsigned largest = state.largest;
  if (largest >= infinityBits) return markFaulty(job.batch, set);
  if (live > job.tuning.onChipRows) {
    // The passes stalled or ran out. Slower rounds take their place until the set fits on chip.
    Rounds<false> rounds(live, job.weightsOfPass(set, state.passes), scratch);
    largest = rounds.load(stage, largest);
    rounds.mergeDownTo(job.tuning.onChipRows, joins, rows);
    live = rounds.store(job.weightsOfPass(set, state.passes + 1), job.clustersOfPass(set, state.passes + 1));
    // The rounds and `store` have each used the room of a pass.
    stage = job.stageAfter(set, state.passes + 2, live, largest);
    __syncthreads();
  }
  Rounds<true> rounds(live, reinterpret_cast<float*>(sharedMemory() + live * roundsBytesPerRow), sharedMemory());
  largest = rounds.load(stage, largest);
  if (largest >= infinityBits) return markFaulty(job.batch, set);
  rounds.mergeToRoot(joins, rows);

  // Two calls, so that the compiler knows which kind of memory each one works in.
  if (rows * Numbering::bytesPerRow <= sharedBytes) {
    Numbering(job.batch, set, joins, scaleFor(largest), sharedMemory()).run(job.batch, set);
  } else {
    Numbering(job.batch, set, joins, scaleFor(largest), scratch).run(job.batch, set);
  }
}

__global__ void __launch_bounds__(mostThreads) number(const Batch batch, const Workspace work) {
  const std::int64_t set = blockIdx.x;
  if (threadIdx.x == 0) batch.reportOf(set).route.centroids = true;
  Numbering(batch, set, work.joins + set * batch.capacity, 1, globalScratch(batch, work, set)).run(batch, set);
}

}  // namespace

BlockShape::BlockShape(const MatrixJob& job, std::int32_t mostLive, const Card& card) {
  const int live = std::clamp(job.batch.capacity, 1, mostLive);
  sharedBytes =
      std::max(onChipBytes(live), std::min(job.batch.capacity, job.tuning.onChipRows) * Numbering::bytesPerRow);
  const auto together =
      std::min<std::int64_t>(divideUp(job.batch.sets, card.multiprocessors), card.sharedBytes / sharedBytes);
  const int alone = live > 128 ? mostThreads : job.tuning.finishThreadsAlone;
  const int most = std::clamp<int>(mostThreads / together, std::min(job.tuning.finishThreadsCrowded, alone), alone);
  threads = static_cast<int>(std::bit_floor<unsigned>(std::clamp(job.batch.capacity * 4, warpLanes, most)));
}

std::int32_t rowsThatFitOnChip(const Card& card, std::int32_t wanted) {
  while (onChipBytes(wanted) > card.sharedBytes) --wanted;
  return wanted;
}

void finishSets(const MatrixJob& job, const Card& card, cudaStream_t stream) {
  // Always the card's whole limit, so that calls from two threads cannot undo each other's.
  check(cudaFuncSetAttribute(finish, cudaFuncAttributeMaxDynamicSharedMemorySize, card.sharedBytes),
        "load the kernels");
  const bool handedOver = job.fromTensorCores() && job.batch.capacity <= job.tuning.onChipRows;
  const BlockShape block(job, handedOver ? job.tuning.handOverRows : job.tuning.onChipRows, card);
  finish<<<job.batch.sets, block.threads, block.sharedBytes, stream>>>(job, block.sharedBytes);
  check(cudaGetLastError(), "start finishing the trees");
}

void numberSets(const Batch& batch, const Workspace& work, cudaStream_t stream) {
  number<<<batch.sets, mostThreads, 0, stream>>>(batch, work);
  check(cudaGetLastError(), "start numbering the trees");
}

}  // namespace coppice::cuda
