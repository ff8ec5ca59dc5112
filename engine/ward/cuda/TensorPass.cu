#include <math_constants.h>

#include "ward/cuda/Candidates.cuh"
#include "ward/cuda/TensorPass.cuh"
#include "ward/cuda/TensorStrip.cuh"

namespace coppice::cuda {
namespace {

constexpr int stripWarps = 8;
constexpr int stripThreads = stripWarps * warpLanes;

/// A warp takes one tile of rows from end to end. A block's warps read the other tiles at about the same time, so most
/// of those reads come from the cache.
struct WarpTile {
  std::int64_t set;
  int tile;

  __device__ explicit WarpTile(const HalfRows& rows) {
    const unsigned warp = blockIdx.x * stripWarps + warpIndex();
    set = warp / rows.tilesPerSet;
    tile = warp % rows.tilesPerSet;
  }

  static std::int64_t blocksFor(const HalfRows& rows, std::int64_t sets) {
    return divideUp(sets * rows.tilesPerSet, stripWarps);
  }
};

__device__ void storeTogether(float* out, const float (&at)[2]) {
  __stcg(reinterpret_cast<float2*>(out), {at[0], at[1]});
}
__device__ void storeTogether(float* out, const float (&at)[4]) {
  __stcg(reinterpret_cast<float4*>(out), {at[0], at[1], at[2], at[3]});
}

/// One lane's part in the search along a row, which four lanes share.
struct RowSearch {
  NearestAndBound parts[4];

  /// `needsNoChecks` promises that the row is not among the columns, and that they all exist.
  template <int Columns>
  __device__ void offer(const float (&distances)[Columns], int row, int firstColumn, int columns, bool needsNoChecks) {
    if (needsNoChecks) {
#pragma unroll
      for (int j = 0; j < Columns; ++j) parts[j].offer(keyOf(distances[j], row ^ (firstColumn + j)));
    } else {
#pragma unroll
      for (int j = 0, column = firstColumn; j < Columns; ++j, ++column) {
        if (column < columns && column != row) parts[j].offer(keyOf(distances[j], row ^ column));
      }
    }
    // Rotating spreads the columns over all four parts. A list ends once one part runs out, so this lengthens it.
    if constexpr (Columns == 2) *this = {{parts[2], parts[3], parts[0], parts[1]}};
  }

  __device__ void store(Key* candidates) const {
    NearestTwo nearest[] = {parts[0].asTwo(), parts[1].asTwo(), parts[2].asTwo(), parts[3].asTwo()};
    storeCandidates<4>(nearest, candidates);
  }
};

__global__ void __launch_bounds__(stripThreads, 2) scanStrips(const MatrixJob job) {
  const WarpTile warp(job.leaves);
  const int rows = warp.set < job.batch.sets ? job.batch.rowsOf(warp.set) : 0;
  if (rows <= job.tuning.onChipRows || warp.tile * stripRows >= rows) return;
  if (warp.tile == 0 && laneIndex() == 0) job.work.states[warp.set].largest = largestClippedBits;

  const auto rowAt = [&](int i) { return warp.tile * stripRows + TileShare::rowOf(i); };
  RowSearch upper;
  RowSearch lower;
  const TensorStrip strip(job.leaves, warp.set, warp.tile);
  strip.forTiles(0, divideUp(rows, stripRows), [&](const TileShare& share, int other) {
    const int first = other * stripRows + TileShare::firstColumn();
    const bool needsNoChecks = other != warp.tile && (other + 1) * stripRows <= rows;
    upper.offer(share.at[0], rowAt(0), first, rows, needsNoChecks);
    lower.offer(share.at[1], rowAt(1), first, rows, needsNoChecks);
  });
  upper.store(rowAt(0) < rows ? job.candidatesOf(warp.set, rowAt(0)) : nullptr);
  lower.store(rowAt(1) < rows ? job.candidatesOf(warp.set, rowAt(1)) : nullptr);
}

/// Where the leaves of the planned clusters lie in `Workspace::orderedLeaves`. A plan starts with its pairs. The first
/// tiles hold eight clusters each, with a pair's leaves two rows apart, where the tensor cores hand both to one lane.
/// The later tiles hold sixteen single leaves.
struct LeafOrder {
  static constexpr int pairsPerTile = stripRows / 2;

  const PlanRow* plan;
  int live;
  int pairTiles;
  /// None for a set that takes no pass.
  int tiles = 0;

  __device__ LeafOrder(const MatrixJob& job, std::int64_t set) {
    if (set >= job.batch.sets || job.work.states[set].passes == 0) return;
    const int pairs = job.work.states[set].joins;
    plan = job.work.plans + set * job.batch.capacity;
    live = job.batch.rowsOf(set) - pairs;
    pairTiles = divideUp(pairs, pairsPerTile);
    tiles = pairTiles + divideUp(max(live - pairTiles * pairsPerTile, 0), stripRows);
  }

  /// `Leaves` is the room for each cluster in that tile.
  template <int Leaves>
  [[nodiscard]] __device__ int clusterAt(int tile, int row) const {
    return Leaves == 2 ? tile * pairsPerTile + row / 4 * 2 + row % 2
                       : tile * stripRows + row - pairTiles * pairsPerTile;
  }

  template <int Leaves>
  [[nodiscard]] __device__ PlanRow planOf(int cluster) const {
    return Leaves == 2 ? plan[min(cluster, live - 1)] : PlanRow{0, 1, -1, 0};
  }

  /// Negative for a row that stays empty.
  [[nodiscard]] __device__ int leafAt(int tile, int row) const {
    const int cluster = tile < pairTiles ? clusterAt<2>(tile, row) : clusterAt<1>(tile, row);
    if (cluster >= live) return -1;
    return tile < pairTiles && row % 4 >= 2 ? plan[cluster].second : plan[cluster].first;
  }
};

__global__ void __launch_bounds__(stripThreads) orderLeaves(const MatrixJob job) {
  const HalfRows& ordered = job.work.orderedLeaves;
  const WarpTile warp(ordered);
  const LeafOrder order(job, warp.set);
  if (warp.tile >= order.tiles) return;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int place = warp.tile * stripRows + TileShare::rowOf(i);
    const int leaf = order.leafAt(warp.tile, TileShare::rowOf(i));
    // Clipping turns NaN into a distance of 0, so an empty row adds nothing to its cluster's sums.
    const float factor = leaf < 0 ? CUDART_NAN_F : job.leaves.factorsOf(warp.set)[leaf];
    if (laneIndex() % 4 == 0) ordered.factorsOf(warp.set)[place] = factor;
#pragma unroll
    for (int step = 0; step < HalfRows::narrowSteps; ++step) {
      const int column = step * HalfRows::stepColumns + laneIndex() % 4 * 8;
      ordered.wordOf(warp.set, place, column) = __ldg(&job.leaves.wordOf(warp.set, max(leaf, 0), column));
    }
  }
}

/// One lane's part of a row of the planned matrix, whose cluster has room for `Leaves` leaves.
template <int Leaves>
class MergedRow {
public:
  /// A lane holds two rows of distances. A pair uses both; a single leaf uses row `half`.
  __device__ MergedRow(const MatrixJob& job, const LeafOrder& order, const WarpTile& warp, int half)
      : order_(order),
        half_(half),
        row_(order.clusterAt<Leaves>(warp.tile, TileShare::rowOf(half))),
        mine_(order.planOf<Leaves>(row_)),
        out_(job.weightsOfPass(warp.set, 0) + std::int64_t{row_} * paddedWidth(order.live)) {}

  template <int OtherLeaves>
  __device__ void add(const TileShare& share, int other, bool needsNoChecks) {
    constexpr int columns = 4 / OtherLeaves;
    const int first = order_.clusterAt<OtherLeaves>(other, TileShare::firstColumn());
    float weights[columns];
    float squared[columns];
#pragma unroll
    for (int j = 0; j < columns; ++j) {
      float squares = 0;
#pragma unroll
      for (int k = 0; k < Leaves * OtherLeaves; ++k) {
        const float distance = share.at[half_ + k / OtherLeaves][j + k % OtherLeaves * 2];
        squares = fmaf(distance, distance, squares);
      }
      const PlanRow column = order_.planOf<OtherLeaves>(first + j);
      const float sum = __fmul_rn(squares, weightOfLeaves(1, scaleFor(largestClippedBits)));
      weights[j] = Leaves * OtherLeaves == 1 ? sum : mergedWeight(sum, mine_, column);
      squared[j] = squaredDistance(weights[j], mine_.size + column.size);
    }
    if (max(row_, first) < order_.live) storeTogether(out_ + first, weights);
    search_.offer(squared, row_, first, order_.live, needsNoChecks);
  }

  __device__ void storeCandidates(const MatrixJob& job, std::int64_t set) const {
    search_.store(row_ < order_.live ? job.candidatesOf(set, row_) : nullptr);
  }

private:
  const LeafOrder& order_;
  int half_;
  int row_;
  PlanRow mine_;
  float* out_;
  RowSearch search_;
};

template <typename... Rows>
__device__ void writeStrip(const MatrixJob& job, const LeafOrder& order, const WarpTile& warp, Rows... rows) {
  const TensorStrip strip(job.work.orderedLeaves, warp.set, warp.tile);
  const auto needsNoChecks = [&](int other) { return other != warp.tile && other + 1 < order.tiles; };
  strip.forTiles(0, order.pairTiles, [&](const TileShare& share, int other) {
    (rows.template add<2>(share, other, needsNoChecks(other)), ...);
  });
  strip.forTiles(order.pairTiles, order.tiles, [&](const TileShare& share, int other) {
    (rows.template add<1>(share, other, needsNoChecks(other)), ...);
  });
  (rows.storeCandidates(job, warp.set), ...);
}

__global__ void __launch_bounds__(stripThreads, 2) mergeStrips(const MatrixJob job) {
  const WarpTile warp(job.work.orderedLeaves);
  const LeafOrder order(job, warp.set);
  if (warp.tile >= order.tiles) return;
  if (warp.tile < order.pairTiles) {
    writeStrip(job, order, warp, MergedRow<2>(job, order, warp, 0));
  } else {
    writeStrip(job, order, warp, MergedRow<1>(job, order, warp, 0), MergedRow<1>(job, order, warp, 1));
  }
}

}  // namespace

void scanLeaves(const MatrixJob& job, cudaStream_t stream) {
  scanStrips<<<WarpTile::blocksFor(job.leaves, job.batch.sets), stripThreads, 0, stream>>>(job);
  check(cudaGetLastError(), "start computing distances");
}

void mergeLeaves(const MatrixJob& job, cudaStream_t stream) {
  const std::int64_t blocks = WarpTile::blocksFor(job.work.orderedLeaves, job.batch.sets);
  orderLeaves<<<blocks, stripThreads, 0, stream>>>(job);
  mergeStrips<<<blocks, stripThreads, 0, stream>>>(job);
}

}  // namespace coppice::cuda
