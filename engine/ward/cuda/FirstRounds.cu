#include "ward/cuda/Finish.cuh"
#include "ward/cuda/FirstRounds.cuh"
#include "ward/cuda/Rounds.cuh"
#include "ward/cuda/TensorStrip.cuh"

namespace coppice::cuda {
namespace {

/// With more, a thread's two tiles do not fit its registers. 512 and 1024 take 2.3 and 3.4 ms for 5000×314 on an H200.
constexpr int firstRoundsThreads = 512;

/// The tiles on and below the diagonal are dealt out to the warps in runs, so that a warp seldom changes its strip.
__device__ void fillTriangle(const HalfRows& halves, std::int64_t set, int rows, float* triangle) {
  const int tiles = triangleEntries(divideUp(rows, stripRows));
  const int warp = warpIndex();
  const int warps = blockDim.x / warpLanes;
  int other = tiles * warp / warps;
  int left = tiles * (warp + 1) / warps - other;
  int tile = 0;
  while (other > tile) other -= ++tile;

  for (; left > 0; ++tile, other = 0) {
    const int last = min(tile + 1, other + left);
    TensorStrip(halves, set, tile).forTiles(other, last, [&](const TileShare& share, int column) {
      share.storeInTriangle(triangle, rows, tile, column);
    });
    left -= last - other;
  }
}

__device__ void fetchTriangle(const float* stored, int rows, float* triangle) {
  constexpr int inFlight = 16;
  const int entries = triangleEntries(rows);
  for (int first = threadIdx.x; first < entries; first += inFlight * blockDim.x) {
    float loaded[inFlight];
#pragma unroll
    for (int k = 0, i = first; k < inFlight; ++k, i += blockDim.x) loaded[k] = i < entries ? __ldcs(stored + i) : 0;
#pragma unroll
    for (int k = 0, i = first; k < inFlight; ++k, i += blockDim.x) {
      if (i < entries) triangle[i] = loaded[k];
    }
  }
}

__global__ void __launch_bounds__(firstRoundsThreads, 1) firstRounds(const MatrixJob job) {
  const std::int64_t set = blockIdx.x;
  const int rows = job.batch.rowsOf(set);
  if (rows > job.tuning.onChipRows) return;
  auto* triangle = reinterpret_cast<float*>(sharedMemory() + rows * roundsBytesPerRow);
  if (job.leaves.isWide()) {
    fetchTriangle(job.stageAfter(set, 0, rows, largestClippedBits).values, rows, triangle);
  } else {
    fillTriangle(job.leaves, set, rows, triangle);
  }

  Rounds<true> rounds(rows, triangle, sharedMemory());
  rounds.start(Stage{});
  rounds.mergeDownTo(job.tuning.handOverRows, job.work.joins + set * job.batch.capacity, rows);
  const int live = rounds.store(job.weightsOfPass(set, 0), job.clustersOfPass(set, 0));
  if (threadIdx.x == 0) job.work.states[set] = {rows - live, 1, rows, largestClippedBits};
}

}  // namespace

void runFirstRounds(const MatrixJob& job, const Card& card, cudaStream_t stream) {
  check(cudaFuncSetAttribute(firstRounds, cudaFuncAttributeMaxDynamicSharedMemorySize, card.sharedBytes),
        "load the kernels");
  const BlockShape block(job, job.tuning.onChipRows, card);
  firstRounds<<<job.batch.sets, std::min(block.threads, firstRoundsThreads), block.sharedBytes, stream>>>(job);
  check(cudaGetLastError(), "start the first rounds");
}

}  // namespace coppice::cuda
