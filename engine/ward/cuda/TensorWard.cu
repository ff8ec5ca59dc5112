#include "ward/cuda/Candidates.cuh"
#include "ward/cuda/Finish.cuh"
#include "ward/cuda/Rounds.cuh"
#include "ward/cuda/TensorStrip.cuh"
#include "ward/cuda/TensorWard.cuh"

namespace coppice::cuda {
namespace {

constexpr int tileRows = HalfRows::tileRows;
constexpr int stripWarps = 8;

/// A warp takes 16 rows from end to end. A block's warps read the same tiles at about the same time, from the cache.
__global__ void __launch_bounds__(stripWarps* warpLanes, 16 / stripWarps)
    fillStrips(const MatrixJob job, const HalfRows halves, float* distances) {
  const unsigned warp = blockIdx.x * stripWarps + threadIdx.x / warpLanes;
  const std::int64_t set = warp / halves.tilesPerSet;
  const int tile = warp % halves.tilesPerSet;
  const int rows = set < job.batch.sets ? job.batch.rowsOf(set) : 0;
  if (rows <= job.tuning.onChipRows || tile * tileRows >= rows) return;
  if (tile == 0 && laneIndex() == 0) job.work.states[set].largest = largestClippedBits;

  const TensorStrip strip(halves, set, tile);
  const std::int64_t stride = job.distances.stride;
  float* matrix = distances + set * job.batch.capacity * stride;
  // In one dimension, because nvcc 13.0 initialises only the first row of such an array in two.
  NearestAndBound nearest[8];
  TensorStrip::Tile next = strip.fetch(0);
  for (int other = 0; other * tileRows < rows; ++other) {
    const TensorStrip::Share share = strip.distancesTo(next);
    // It arrives while the distances are sifted.
    next = strip.fetch(min(other + 1, halves.tilesPerSet - 1));
    const int first = other * tileRows + TensorStrip::firstColumn();
    const bool isWhole = other != tile && (other + 1) * tileRows <= rows;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const int row = tile * tileRows + TensorStrip::rowOf(i);
      const float* at = share.at[i];
      if (row < rows && first < rows) {
        *reinterpret_cast<float4*>(matrix + row * stride + first) = {at[0], at[1], at[2], at[3]};
      }
      if (isWhole) {
#pragma unroll
        for (int j = 0; j < 4; ++j) nearest[4 * i + j].offer(keyOf(at[j], row ^ (first + j)));
      } else {
#pragma unroll
        for (int j = 0; j < 4; ++j) {
          if (first + j < rows && first + j != row) nearest[4 * i + j].offer(keyOf(at[j], row ^ (first + j)));
        }
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int row = tile * tileRows + TensorStrip::rowOf(i);
    const NearestAndBound* own = nearest + 4 * i;
    NearestTwo parts[] = {own[0].asTwo(), own[1].asTwo(), own[2].asTwo(), own[3].asTwo()};
    storeCandidates<4>(parts, row < rows ? job.candidatesOf(set, row) : nullptr);
  }
}

/// The tiles on and below the diagonal are dealt out to the warps in runs, so that a warp seldom changes its strip.
__device__ void fillTriangle(const HalfRows& halves, std::int64_t set, int rows, float* triangle) {
  const int tiles = triangleEntries(divideUp(rows, tileRows));
  const int warp = threadIdx.x / warpLanes;
  const int warps = blockDim.x / warpLanes;
  int other = tiles * warp / warps;
  int left = tiles * (warp + 1) / warps - other;
  int tile = 0;
  while (other > tile) other -= ++tile;

  const float scale = scaleFor(largestClippedBits);
  for (; left > 0; ++tile, other = 0) {
    const TensorStrip strip(halves, set, tile);
    for (; other <= tile && left > 0; ++other, --left) {
      const TensorStrip::Share share = strip.distancesTo(strip.fetch(other));
#pragma unroll
      for (int k = 0; k < 8; ++k) {
        const int row = tile * tileRows + TensorStrip::rowOf(k / 4);
        const int column = other * tileRows + TensorStrip::firstColumn() + k % 4;
        if (row >= rows || column > row) continue;
        triangle[(row * (row + 1) >> 1) + column] =
            column < row ? weightOfLeaves(share.at[k / 4][k % 4], scale) : __uint_as_float(infinityBits);
      }
    }
  }
}

__global__ void __launch_bounds__(mostThreads) firstRounds(const MatrixJob job, const HalfRows halves) {
  const std::int64_t set = blockIdx.x;
  const int rows = job.batch.rowsOf(set);
  if (rows > job.tuning.onChipRows) return;
  auto* triangle = reinterpret_cast<float*>(sharedMemory() + rows * roundsBytesPerRow);
  fillTriangle(halves, set, rows, triangle);

  Rounds<true> rounds(rows, triangle, sharedMemory());
  rounds.start(Stage{});
  rounds.mergeDownTo(job.tuning.handOverRows, job.work.joins + set * job.batch.capacity, rows);
  const int live = rounds.store(job.weightsOfPass(set, 0), job.clustersOfPass(set, 0));
  if (threadIdx.x == 0) job.work.states[set] = {rows - live, 1, rows, largestClippedBits};
}

}  // namespace

void fillAndScan(const MatrixJob& job, const HalfRows& rows, float* distances, cudaStream_t stream) {
  const std::int64_t blocks = divideUp(job.batch.sets * rows.tilesPerSet, stripWarps);
  fillStrips<<<blocks, stripWarps * warpLanes, 0, stream>>>(job, rows, distances);
  check(cudaGetLastError(), "start computing distances");
}

void runFirstRounds(const MatrixJob& job, const HalfRows& rows, const Card& card, cudaStream_t stream) {
  check(cudaFuncSetAttribute(firstRounds, cudaFuncAttributeMaxDynamicSharedMemorySize, card.sharedBytes),
        "load the kernels");
  const BlockShape block(job, job.tuning.onChipRows, card);
  firstRounds<<<job.batch.sets, block.threads, block.sharedBytes, stream>>>(job, rows);
  check(cudaGetLastError(), "start the first rounds");
}

}  // namespace coppice::cuda
