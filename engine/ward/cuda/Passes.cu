#include <algorithm>
#include <climits>
#include <type_traits>

#include "ward/cuda/Candidates.cuh"
#include "ward/cuda/Pairing.cuh"
#include "ward/cuda/Passes.cuh"
#include "ward/cuda/TensorPass.cuh"

namespace coppice::cuda {
namespace {

constexpr int rowWarps = 4;
constexpr int rowThreads = rowWarps * warpLanes;
constexpr int loadsInFlight = 8;
constexpr int defaultSharedBytes = 47 << 10;

__host__ __device__ int passesAllowed(int rows, const Tuning& tuning) {
  if (rows > tuning.unwatchedRows) return INT_MAX;
  int passes = 1;
  for (float live = rows; live > tuning.onChipRows; live *= tuning.expectedShrink) ++passes;
  return passes;
}

/// The rows of one set that fall to this warp.
struct WarpShare {
  std::int64_t set;
  int firstRow;
  int step;

  __device__ explicit WarpShare(int blocksPerSet)
      : set(blockIdx.x / blocksPerSet),
        firstRow(blockIdx.x % blocksPerSet * rowWarps + threadIdx.x / warpLanes),
        step(blocksPerSet * rowWarps) {}
};

/// Finds each input row's candidates and each set's largest distance.
__global__ void __launch_bounds__(rowThreads) scanInput(const MatrixJob job, int blocksPerSet) {
  const WarpShare share(blocksPerSet);
  const int rows = job.batch.rowsOf(share.set);
  if (rows <= job.tuning.onChipRows) return;
  const Stage input = job.stageAfter(share.set, 0, rows, 0);
  unsigned largest = 0;
  for (int row = share.firstRow; row < rows; row += share.step) {
    const float* distances = input.row(row);
    NearestTwo nearest;
    for (int first = laneIndex(); first < rows; first += loadsInFlight * warpLanes) {
      float loaded[loadsInFlight];
#pragma unroll
      for (int k = 0, column = first; k < loadsInFlight; ++k, column += warpLanes) {
        loaded[k] = column < rows ? distances[column] : 0;
      }
#pragma unroll
      for (int k = 0, column = first; k < loadsInFlight; ++k, column += warpLanes) {
        largest = max(largest, magnitudeBits(loaded[k]));
        if (column < rows && column != row) nearest.offer(keyOf(notNegative(loaded[k]), row ^ column));
      }
    }
    storeCandidates(nearest, job.candidatesOf(share.set, row));
  }
  largest = maxOverLanes<warpLanes>(largest);
  if (laneIndex() == 0) atomicMax(&job.work.states[share.set].largest, largest);
}

__global__ void __launch_bounds__(1024) planPass(const MatrixJob job, int pass, int sharedRows) {
  const std::int64_t set = blockIdx.x;
  const SetState state = job.work.states[set];
  const int rows = job.batch.rowsOf(set);
  const int live = rows - state.joins;
  const bool stalled = state.passes < pass || state.largest >= infinityBits;
  if (stalled || live <= job.tuning.onChipRows || pass >= passesAllowed(rows, job.tuning)) return;

  Pairing pairing(job.stageAfter(set, pass, live, state.largest), job.candidatesOf(set, 0), live,
                  live <= sharedRows ? sharedMemory() : globalScratch(job.batch, job.work, set));
  const int pairs = pairing.run(job.tuning.sweeps);
  const bool hasMatrix = pass > 0 || !job.recomputesDistances();
  if (hasMatrix && pairs < job.tuning.stallShare * live) return;
  const std::int64_t start = set * job.batch.capacity;
  pairing.record(pairs, job.work.plans + start, job.clustersOfPass(set, pass), job.work.joins + start, rows);
  if (threadIdx.x == 0) {
    job.work.states[set] = {state.joins + pairs, pass + 1, live, state.largest};
    atomicMax(job.work.latestPass, pass + 1);
  }
}

/// The summed weights from the parts of one planned cluster to each old cluster. They are read a `Word` at a time.
template <bool FromInput, typename Word>
struct SummedRows {
  const float* first;
  const float* second;
  float scale;

  __device__ float operator[](int column) const {
    return weightOf(__ldcs(first + column)) + (second != nullptr ? weightOf(__ldcs(second + column)) : 0);
  }

  /// Partners lie anywhere in a row, and scattered reads are far cheaper from shared memory.
  __device__ void stage(float* staged, int columns) const {
    auto* words = reinterpret_cast<Word*>(staged);
    __syncwarp();
    forWords(first, columns, [&](int index, Word loaded) { words[index] = add(Word{}, loaded); });
    if (second != nullptr)
      forWords(second, columns, [&](int index, Word loaded) { words[index] = add(words[index], loaded); });
    __syncwarp();
  }

  template <typename Use>
  __device__ static void forWords(const float* row, int columns, Use use) {
    constexpr int inFlight = std::is_same_v<Word, float> ? 32 : 6;
    const int words = divideUp(columns, sizeof(Word) / sizeof(float));
    for (int start = laneIndex(); start < words; start += inFlight * warpLanes) {
      Word loaded[inFlight];
#pragma unroll
      for (int k = 0, index = start; k < inFlight; ++k, index += warpLanes) {
        loaded[k] = index < words ? __ldcs(reinterpret_cast<const Word*>(row) + index) : Word{};
      }
#pragma unroll
      for (int k = 0, index = start; k < inFlight; ++k, index += warpLanes) {
        if (index < words) use(index, loaded[k]);
      }
    }
  }

  [[nodiscard]] __device__ float weightOf(float stored) const {
    return FromInput ? weightOfLeaves(stored, scale) : stored;
  }
  [[nodiscard]] __device__ float add(float sum, float stored) const {
    return sum + weightOf(stored);
  }
  [[nodiscard]] __device__ float4 add(float4 sum, float4 stored) const {
    return {add(sum.x, stored.x), add(sum.y, stored.y), add(sum.z, stored.z), add(sum.w, stored.w)};
  }
};

template <typename Sums>
__device__ NearestTwo writeRow(const Sums& sums, const PlanRow* __restrict__ plan, int row, int live,
                               float* __restrict__ out) {
  constexpr int unrolled = 4;
  const PlanRow mine = plan[row];
  NearestTwo nearest;
  for (int start = laneIndex(); start < live; start += unrolled * warpLanes) {
    PlanRow others[unrolled];
#pragma unroll
    for (int k = 0; k < unrolled; ++k) others[k] = plan[min(start + k * warpLanes, live - 1)];
#pragma unroll
    for (int k = 0, column = start; k < unrolled; ++k, column += warpLanes) {
      const PlanRow& other = others[k];
      const float weight = mergedWeight(sums[other.first] + (other.second >= 0 ? sums[other.second] : 0), mine, other);
      const Key key = keyOf(squaredDistance(weight, mine.size + other.size), row ^ column);
      if (column < live) out[column] = weight;
      if (column < live && column != row) nearest.offer(key);
    }
  }
  return nearest;
}

/// Writes the planned matrix, a warp to a row, and finds each new row's candidates on the way.
template <bool FromInput, typename Word>
__global__ void __launch_bounds__(rowThreads, 8)
    rewrite(const MatrixJob job, int pass, int blocksPerSet, int stagedColumns) {
  const WarpShare share(blocksPerSet);
  const SetState state = job.work.states[share.set];
  if (state.passes != pass + 1) return;
  const int live = job.batch.rowsOf(share.set) - state.joins;
  const Stage old = job.stageAfter(share.set, pass, state.previousLive, state.largest);
  const PlanRow* plan = job.work.plans + share.set * job.batch.capacity;
  float* staged = reinterpret_cast<float*>(sharedMemory()) + threadIdx.x / warpLanes * stagedColumns;

  for (int row = share.firstRow; row < live; row += share.step) {
    const PlanRow parts = plan[row];
    const SummedRows<FromInput, Word> sums{old.row(parts.first), parts.second >= 0 ? old.row(parts.second) : nullptr,
                                           old.scale};
    float* out = job.weightsOfPass(share.set, pass) + std::int64_t{row} * paddedWidth(live);
    NearestTwo nearest;
    if (state.previousLive <= stagedColumns) {
      sums.stage(staged, state.previousLive);
      nearest = writeRow(staged, plan, row, live, out);
    } else {
      nearest = writeRow(sums, plan, row, live, out);
    }
    if (live > job.tuning.onChipRows) storeCandidates(nearest, job.candidatesOf(share.set, row));
  }
}

/// Our own matrices have aligned and padded rows, but a caller's need not.
auto rewriteKernel(const MatrixJob& job, int pass) {
  if (pass > 0) return rewrite<false, float4>;
  const auto [values, stride] = job.distances;
  const bool isAligned = reinterpret_cast<std::uintptr_t>(values) % sizeof(float4) == 0 && stride % 4 == 0;
  return isAligned ? rewrite<true, float4> : rewrite<true, float>;
}

/// A small batch gets a warp for each row; a large one fills the card anyway and saves on starting blocks.
int blocksFor(int rows, const MatrixJob& job, const Card& card) {
  const bool fillsCard = job.batch.sets * rows > std::int64_t{card.multiprocessors} * 64 * job.tuning.rowsPerWarp;
  return static_cast<int>(divideUp(rows, rowWarps * (fillsCard ? job.tuning.rowsPerWarp : 1)));
}

}  // namespace

void clearStates(const MatrixJob& job, cudaStream_t stream) {
  const auto* statesEnd = reinterpret_cast<std::byte*>(job.work.states + job.batch.sets);
  check(cudaMemsetAsync(job.work.latestPass, 0, statesEnd - reinterpret_cast<std::byte*>(job.work.latestPass), stream),
        "clear the workspace");
}

void scanDistances(const MatrixJob& job, const Card& card, cudaStream_t stream) {
  const int blocks = blocksFor(job.batch.capacity, job, card);
  scanInput<<<job.batch.sets * blocks, rowThreads, 0, stream>>>(job, blocks);
}

void runPasses(const MatrixJob& job, const Card& card, cudaStream_t stream, const Progress& progress) {
  const Batch& batch = job.batch;
  const Tuning& tuning = job.tuning;
  const int planThreads = std::min<int>(divideUp(batch.capacity, warpLanes) * warpLanes, 1024);
  const int planRows = std::min(batch.capacity, defaultSharedBytes / Pairing::bytesPerRow);
  const int stagedColumns = paddedWidth(std::min(batch.capacity, tuning.stagedColumns));
  const bool watched = batch.capacity > tuning.unwatchedRows;
  int likelyRows = batch.capacity;
  for (int pass = 0; pass < passesAllowed(batch.capacity, tuning); ++pass) {
    planPass<<<batch.sets, planThreads, planRows * Pairing::bytesPerRow, stream>>>(job, pass, planRows);
    check(cudaGetLastError(), "start a pass");
    if (watched && fetch(job.work.latestPass, stream) <= pass) break;
    progress.throwIfCancelled();
    if (!watched) likelyRows = std::max(likelyRows * 2 / 3, tuning.onChipRows / 2);
    if (pass == 0 && job.recomputesDistances()) {
      mergeLeaves(job, stream);
      continue;
    }
    const int blocks = blocksFor(likelyRows, job, card);
    const auto kernel = rewriteKernel(job, pass);
    kernel<<<batch.sets * blocks, rowThreads, rowWarps * stagedColumns * sizeof(float), stream>>>(job, pass, blocks,
                                                                                                  stagedColumns);
  }
}

}  // namespace coppice::cuda
