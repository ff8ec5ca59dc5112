#include "ward/cuda/Finish.cuh"
#include "ward/cuda/FirstRounds.cuh"
#include "ward/cuda/Rounds.cuh"
#include "ward/cuda/TensorStrip.cuh"

namespace coppice::cuda {
namespace {

/// The tiles on and below the diagonal are dealt out to the warps in runs, so that a warp seldom changes its strip.
template <bool Wide>
__device__ void fillTriangle(const HalfRows& halves, std::int64_t set, int rows, float* triangle) {
  const int tiles = triangleEntries(divideUp(rows, stripRows));
  const int warp = threadIdx.x / warpLanes;
  const int warps = blockDim.x / warpLanes;
  int other = tiles * warp / warps;
  int left = tiles * (warp + 1) / warps - other;
  int tile = 0;
  while (other > tile) other -= ++tile;

  const float scale = scaleFor(largestClippedBits);
  for (; left > 0; ++tile, other = 0) {
    const TensorStrip<Wide> strip(halves, set, tile);
    for (; other <= tile && left > 0; ++other, --left) {
      const TileShare share = strip.distancesTo(strip.fetch(other));
#pragma unroll
      for (int k = 0; k < 8; ++k) {
        const int row = tile * stripRows + TileShare::rowOf(k / 4);
        const int column = other * stripRows + TileShare::firstColumn() + k % 4;
        if (row >= rows || column > row) continue;
        triangle[(row * (row + 1) >> 1) + column] =
            column < row ? weightOfLeaves(share.at[k / 4][k % 4], scale) : __uint_as_float(infinityBits);
      }
    }
  }
}

__global__ void __launch_bounds__(mostThreads) firstRounds(const MatrixJob job) {
  const std::int64_t set = blockIdx.x;
  const int rows = job.batch.rowsOf(set);
  if (rows > job.tuning.onChipRows) return;
  auto* triangle = reinterpret_cast<float*>(sharedMemory() + rows * roundsBytesPerRow);
  if (job.leaves.isWide()) {
    fillTriangle<true>(job.leaves, set, rows, triangle);
  } else {
    fillTriangle<false>(job.leaves, set, rows, triangle);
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
  firstRounds<<<job.batch.sets, block.threads, block.sharedBytes, stream>>>(job);
  check(cudaGetLastError(), "start the first rounds");
}

}  // namespace coppice::cuda
