#include "ward/cuda/Finish.cuh"
#include "ward/cuda/FirstRounds.cuh"
#include "ward/cuda/MatrixWard.h"
#include "ward/cuda/Passes.cuh"
#include "ward/cuda/TensorPass.cuh"
#include "ward/cuda/WideDistances.cuh"

namespace coppice::cuda {

Workspace carveMatrixWorkspace(Carver& memory, std::int64_t sets, std::int32_t capacity, const Tuning& tuning,
                               std::optional<float*> spentDistances) {
  // Sizes are asked for without a card at hand, so they go by the least shared memory that we support.
  constexpr Card smallestCard{.multiprocessors = 1, .sharedBytes = 58 << 10};
  const std::int64_t rows = sets * capacity;
  Workspace work;
  work.joins = memory.take<FoundJoin>(rows);
  if (capacity <= rowsThatFitOnChip(smallestCard, tuning.onChipRows)) return work;

  work.scratch = memory.take<std::byte>(rows * scratchBytesPerRow);
  work.latestPass = memory.take<std::int32_t>(1);
  work.states = memory.take<SetState>(sets);
  work.candidates = memory.take<Key>(rows * candidatesPerRow);
  work.plans = memory.take<PlanRow>(rows);
  for (Cluster*& clusters : work.clusters) clusters = memory.take<Cluster>(rows);
  work.weightsPerSet = std::int64_t{capacity} * paddedWidth(capacity);
  work.weights[0] = memory.take<float>(sets * work.weightsPerSet);
  work.weights[1] = spentDistances ? *spentDistances : memory.take<float>(sets * work.weightsPerSet);
  return work;
}

void linkMatrices(const Batch& batch, const Matrices& distances, const Workspace& work, const Tuning& tuning,
                  cudaStream_t stream, const Progress& progress) {
  if (batch.sets == 0) return;
  const Card card = Card::current();
  MatrixJob job{batch, distances, work, tuning};
  job.tuning.onChipRows = rowsThatFitOnChip(card, tuning.onChipRows);
  if (batch.capacity > job.tuning.onChipRows) {
    clearStates(job, stream);
    scanDistances(job, card, stream);
    runPasses(job, card, stream, progress);
  } else {
    job.work.states = nullptr;
  }
  finishSets(job, card, stream);
}

Workspace carveTensorWorkspace(Carver& memory, std::int64_t sets, std::int32_t capacity, const HalfRows& rows,
                               const Tuning& tuning, const Card& card) {
  if (capacity > rowsThatFitOnChip(card, tuning.onChipRows)) {
    Workspace work = carveMatrixWorkspace(memory, sets, capacity, tuning);
    // The tile in which the pairs end may be only half used.
    if (!rows.isWide())
      work.orderedLeaves =
          HalfRows::carve(memory, sets, capacity + HalfRows::tileRows / 2, rows.steps * HalfRows::stepColumns);
    return work;
  }
  const std::int32_t live = std::min(capacity, tuning.handOverRows);
  Workspace work;
  work.joins = memory.take<FoundJoin>(sets * capacity);
  work.states = memory.take<SetState>(sets);
  work.clusters[0] = memory.take<Cluster>(sets * capacity);
  work.weightsPerSet = live * paddedWidth(live);
  work.weights[0] = memory.take<float>(sets * work.weightsPerSet);
  // No second pass will come, so this holds the distances alone.
  if (rows.isWide()) work.weights[1] = memory.take<float>(sets * capacity * paddedWidth(capacity));
  return work;
}

void linkHalfRows(const Batch& batch, const HalfRows& rows, const Workspace& work, const Tuning& tuning,
                  cudaStream_t stream, const Progress& progress) {
  const Card card = Card::current();
  // The second pass overwrites the distances, which only the first reads.
  float* distances = work.weights[1];
  MatrixJob job{batch, {distances, paddedWidth(batch.capacity)}, work, tuning, rows};
  job.tuning.onChipRows = rowsThatFitOnChip(card, tuning.onChipRows);
  job.tuning.handOverRows = std::min(tuning.handOverRows, job.tuning.onChipRows);
  if (rows.isWide()) computeWideDistances(job, distances, stream);
  if (batch.capacity > job.tuning.onChipRows) {
    clearStates(job, stream);
    rows.isWide() ? scanDistances(job, card, stream) : scanLeaves(job, stream);
    runPasses(job, card, stream, progress);
  }
  if (batch.leastLeaves <= job.tuning.onChipRows) runFirstRounds(job, card, stream);
  finishSets(job, card, stream);
}

}  // namespace coppice::cuda
