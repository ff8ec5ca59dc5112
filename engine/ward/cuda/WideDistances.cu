#include "ward/cuda/TensorTiles.cuh"
#include "ward/cuda/WideDistances.cuh"

namespace coppice::cuda {
namespace {

/// A warp takes a square of this many tiles each way, and a block a square of this many warps, which share their reads
/// in the L1 cache. 2 and 4 warps take 0.87 and 1.32 ms for 1000×300×1024 on an H200.
constexpr int patchTiles = 2;
constexpr int patchWarps = 2;
constexpr int patchThreads = patchWarps * patchWarps * warpLanes;
/// Blocks on a multiprocessor. 3 leave the registers to load a step ahead, and take 0.70 ms where 4 take 0.98.
constexpr int patchBlocks = 3;

struct PatchProducts {
  TileShare of[patchTiles][patchTiles] = {};

  /// A patch that reaches past the set's `tiles` takes the last one again.
  __device__ PatchProducts(const HalfRows& leaves, std::int64_t set, int tiles, int top, int left) {
    const uint4* rowWords[patchTiles];
    const uint4* columnWords[patchTiles];
#pragma unroll
    for (int i = 0; i < patchTiles; ++i) {
      rowWords[i] = leaves.tileOf(set, min(top + i, tiles - 1)) + laneIndex();
      columnWords[i] = leaves.tileOf(set, min(left + i, tiles - 1)) + laneIndex();
    }
    const auto load = [&](int step) {
      Step loaded;
#pragma unroll
      for (int i = 0; i < patchTiles; ++i) {
        loaded.rows[i] = TileStep::load(rowWords[i] + step * HalfRows::wordsPerStep);
        loaded.columns[i] = TileStep::load(columnWords[i] + step * HalfRows::wordsPerStep);
      }
      return loaded;
    };
    Step next = load(0);
#pragma unroll 2
    for (int step = 0; step < leaves.steps; ++step) {
      const Step now = next;
      next = load(min(step + 1, leaves.steps - 1));
#pragma unroll
      for (int i = 0; i < patchTiles * patchTiles; ++i) {
        addStep(of[i / patchTiles][i % patchTiles], now.rows[i / patchTiles], now.columns[i % patchTiles]);
      }
    }
  }

private:
  struct Step {
    TileStep rows[patchTiles];
    TileStep columns[patchTiles];
  };

  /// Tensor cores round sums towards zero, which would add up over a wide row, so each step is summed apart.
  __device__ static void addStep(TileShare& sums, const TileStep& rows, const TileStep& columns) {
    TileShare part{};
    part.addProducts(rows, columns);
#pragma unroll
    for (int k = 0; k < 8; ++k) sums.at[k / 4][k % 4] += part.at[k / 4][k % 4];
  }
};

/// Writes a tile on both sides of the diagonal. The whole warp must call it.
__device__ void storeInMatrix(const TileShare& share, float* matrix, int stride, int rows, int tile, int other) {
  const auto store = [&](int row, int firstColumn, float4 distances) {
    if (max(row, firstColumn) >= rows) return;
    __stcg(reinterpret_cast<float4*>(matrix + std::int64_t{row} * stride + firstColumn), distances);
  };
  const int firstColumn = other * stripRows + TileShare::firstColumn();
  const auto& at = share.at;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    store(tile * stripRows + TileShare::rowOf(i), firstColumn, {at[i][0], at[i][1], at[i][2], at[i][3]});
  }
  if (other == tile) return;

  // The lanes with the even and the odd of four neighbouring rows swap halves, so that each has two whole columns.
  const bool isOdd = TileShare::rowOf(0) % 2 == 1;
#pragma unroll
  for (int j = 0; j < 2; ++j) {
    const float upper = __shfl_xor_sync(allLanes, isOdd ? at[0][j] : at[0][j + 2], 4);
    const float lower = __shfl_xor_sync(allLanes, isOdd ? at[1][j] : at[1][j + 2], 4);
    store(firstColumn + j + 2 * isOdd, tile * stripRows + TileShare::rowOf(0) - isOdd,
          isOdd ? float4{upper, at[0][j + 2], lower, at[1][j + 2]} : float4{at[0][j], upper, at[1][j], lower});
  }
}

/// A set's blocks follow each other, so that its rows stay in the L2 cache.
__global__ void __launch_bounds__(patchThreads, patchBlocks)
    measurePatches(const MatrixJob job, float* distances, unsigned blocksEachWay) {
  const std::int64_t set = blockIdx.x / blocksEachWay / blocksEachWay;
  const int warp = warpIndex();
  const int top = (blockIdx.x / blocksEachWay % blocksEachWay * patchWarps + warp / patchWarps) * patchTiles;
  const int left = (blockIdx.x % blocksEachWay * patchWarps + warp % patchWarps) * patchTiles;
  const int rows = job.batch.rowsOf(set);
  const int tiles = divideUp(rows, stripRows);
  if (left > top || top >= tiles) return;

  PatchProducts products(job.leaves, set, tiles, top, left);
  const float* factors = job.leaves.factorsOf(set);
  float2 ofRows[patchTiles];
  float4 ofColumns[patchTiles];
#pragma unroll
  for (int i = 0; i < patchTiles; ++i) {
    ofRows[i] = TileShare::rowFactors(factors, min(top + i, tiles - 1));
    ofColumns[i] = TileShare::columnFactors(factors, min(left + i, tiles - 1));
  }
  float* out = distances + set * job.batch.capacity * job.distances.stride;
#pragma unroll
  for (int i = 0; i < patchTiles * patchTiles; ++i) {
    const int tile = top + i / patchTiles;
    const int other = left + i % patchTiles;
    if (other > tile || tile >= tiles) continue;
    TileShare& share = products.of[i / patchTiles][i % patchTiles];
    share.turnIntoDistances(ofRows[i / patchTiles], ofColumns[i % patchTiles]);
    if (rows <= job.tuning.onChipRows) {
      share.storeInTriangle(out, rows, tile, other);
    } else {
      storeInMatrix(share, out, job.distances.stride, rows, tile, other);
    }
  }
}

}  // namespace

void computeWideDistances(const MatrixJob& job, float* distances, cudaStream_t stream) {
  const auto blocks = static_cast<unsigned>(divideUp(job.leaves.tilesPerSet, patchWarps * patchTiles));
  measurePatches<<<job.batch.sets * blocks * blocks, patchThreads, 0, stream>>>(job, distances, blocks);
  check(cudaGetLastError(), "start computing distances");
}

}  // namespace coppice::cuda
