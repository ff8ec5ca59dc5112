#include <limits>

#include "score/cuda/Kernels.h"
#include "score/cuda/Maxima.cuh"

namespace coppice::cuda::scoring {
namespace {

constexpr int blockWarps = 4;
/// 2, 4 and 8 were within 2% of each other on an H100.
constexpr int documentsPerWarp = 4;

/// Adds the products with the queries' low bits to those with their high bits.
__device__ void joinQueryHalves(float4 (&products)[tileSteps]) {
  for (float4& product : products) {
    product.x += product.z;
    product.y += product.w;
  }
}

/// One lane's part of a step's notes: the scales of its two nodes in each slab, and one node's flush.
struct LaneNotes {
  float4 scales[2];
  unsigned flush;

  __device__ static LaneNotes load(const StepNotes& notes) {
    const auto* pairs = reinterpret_cast<const float4*>(notes.scales) + threadIdx.x % 4;
    return {{__ldg(pairs), __ldg(pairs + slabRows / 2)},
            __ldg(reinterpret_cast<const unsigned*>(notes.flushes) + threadIdx.x % stepRows)};
  }
};

template <typename Tile>
__device__ void walkSteps(const Chunk& chunk, int index, bool splitsQueries, Tile& tile, Maxima& maxima) {
  const PlacedDocument& document = chunk.documents[index];
  const int steps = chunk.plans[index].steps;
  const int sortedCuts = chunk.plans[index].sortedCuts;
  const int rowSteps = document.rowSteps();
  const int firstSplitStep = document.splitsRows() ? 0 : rowSteps;
  const int panelsPerStep = Tile::warpsShareTile ? chunk.panelsPerStep() : 1;
  const Panel* panels = chunk.panels + document.firstStep * panelsPerStep;
  const StepNotes* notes = chunk.notes + document.firstStep;

  maxima.start(sortedCuts);
  if (steps == 0) return;
  tile.start(panels);
  LaneNotes next = LaneNotes::load(notes[0]);
  for (int step = 0; step < steps; ++step, panels += panelsPerStep) {
    const auto [scales, flush] = next;
    Products products = tile.multiply(panels, step + 1 < steps ? panels + panelsPerStep : panels);
    // The next products wait for this load too, so it starts before the maxima are taken.
    next = LaneNotes::load(notes[min(step + 1, steps - 1)]);

    const bool isSplit = step >= firstSplitStep;
    if (isSplit) {
#pragma unroll
      for (int i = 0; i < tileSteps; ++i) add(products.of[0][i], products.of[1][i]);
    }
    const unsigned due = __ballot_sync(wholeWarp, flush != 0);
#pragma unroll
    for (int slab = 0; slab < 2; ++slab) {
      if (slab == 1 && isSplit) break;
      if (splitsQueries) joinQueryHalves(products.of[slab]);
      if (step < rowSteps) maxima.addStored(products.of[slab], scales[slab]);
      if (sortedCuts > 0)
        maxima.addPooled(products.of[slab], scales[slab], due >> slab * slabRows, flush, slab * slabRows);
    }
  }
}

/// Each lane adds the maxima of one segment at one level, in the order of the rows.
__device__ void sumSegments(const Chunk& chunk, int index, const QueryTiles& tiles, int tile, const Maxima& maxima) {
  const int levels = chunk.levels();
  const int firstSegment = tiles.firstSegmentOfTile[tile];
  const int sums = (tiles.firstSegmentOfTile[tile + 1] - firstSegment) * levels;
  const int firstRow = tile * tiles.rowsPerTile();
  float* scores = chunk.segmentScores + (std::int64_t{index} * tiles.segments + firstSegment) * levels;
  for (int i = threadIdx.x % warpLanes; i < sums; i += warpLanes) {
    const float* best = maxima.at(chunk.plans[index].placeOf[i % levels]);
    const std::int32_t* bounds = tiles.firstRowOfSegment + firstSegment + i / levels;
    const int end = bounds[1];
    float sum = 0;
#pragma unroll 8
    for (int row = bounds[0]; row < end; ++row) {
      sum = fmaf(best[(row - firstRow) << tiles.isSplit], __ldg(tiles.units + row), sum);
    }
    scores[i] = sum;
  }
  __syncwarp();
}

/// A warp scores one tile against a few documents. Warps never wait for each other, so the tensor cores serve one while
/// another takes maxima.
template <typename Tile>
__global__ void __launch_bounds__(blockWarps* warpLanes, 2)
    scoreSegments(const __grid_constant__ Chunk chunk, const __grid_constant__ QueryTiles tiles) {
  extern __shared__ float4 shared[];
  // The shuffle tells the compiler that all lanes agree, which makes their branches cheaper.
  const int warp = __shfl_sync(wholeWarp, threadIdx.x / warpLanes, 0);
  const int tileIndex = Tile::warpsShareTile ? blockIdx.x : blockIdx.x * blockWarps + warp;
  const int first = (Tile::warpsShareTile ? blockIdx.y * blockWarps + warp : blockIdx.y) * documentsPerWarp;
  if (tileIndex >= tiles.tiles) return;

  Tile tile(tiles.panels + std::int64_t{tileIndex} * tileSteps * chunk.panelsPerStep(), chunk.panelsPerStep());
  Maxima maxima(reinterpret_cast<std::byte*>(shared) + warp * Maxima::sharedBytes(chunk.levels()), chunk.cuts);
  for (int index = first; index < min(first + documentsPerWarp, chunk.size); ++index) {
    walkSteps(chunk, index, tiles.isSplit, tile, maxima);
    maxima.finish();
    sumSegments(chunk, index, tiles, tileIndex, maxima);
  }
}

/// A block for each document.
__global__ void joinSegments(const __grid_constant__ Chunk chunk, const QueryTiles tiles, Tally* tally) {
  const std::int64_t index = blockIdx.x;
  const std::int64_t levels = chunk.levels();
  const bool isEmpty = chunk.documents[index].vectors.rows == 0;
  const bool isBad = chunk.plans[index].isBad;
  const float* segments = chunk.segmentScores + index * tiles.segments * levels;
  float* scores = chunk.scores + index * levels * tiles.queries;
  for (int query = threadIdx.x; query < tiles.queries; query += blockDim.x) {
    const int first = tiles.firstSegmentOfQuery[query];
    const int end = tiles.firstSegmentOfQuery[query + 1];
    for (int level = 0; level < levels; ++level) {
      float score = 0;
      for (int segment = first; segment < end; ++segment) score += segments[segment * levels + level];
      if (isBad || !(isEmpty || isfinite(score))) {
        score = NAN;
        atomicMax(&tally->badDocumentFromEnd, std::numeric_limits<std::int32_t>::max() - (chunk.first + index));
      }
      scores[std::int64_t{level} * tiles.queries + query] = score;
    }
  }
}

template <typename Tile>
void launchScoring(const Chunk& chunk, const QueryTiles& tiles, cudaStream_t stream) {
  static_assert(blockWarps * Maxima::sharedBytes(mostCuts + 1) <= 48 << 10, "every card gives this much unasked");
  const int tilesPerBlock = Tile::warpsShareTile ? 1 : blockWarps;
  // Blocks that start together read the same documents, which the L2 cache then holds.
  const dim3 grid(divideUp(tiles.tiles, tilesPerBlock),
                  divideUp(chunk.size, documentsPerWarp * blockWarps / tilesPerBlock));
  const int sharedBytes = blockWarps * Maxima::sharedBytes(chunk.levels());
  scoreSegments<Tile><<<grid, blockWarps * warpLanes, sharedBytes, stream>>>(chunk, tiles);
}

}  // namespace

void computeMaxSim(const Chunk& chunk, const QueryTiles& tiles, Tally* tally, cudaStream_t stream) {
  (chunk.panelsPerStep() == 1 ? launchScoring<HeldTile> : launchScoring<StreamedTile>)(chunk, tiles, stream);
  joinSegments<<<chunk.size, 256, 0, stream>>>(chunk, tiles, tally);
  check(cudaGetLastError(), "start scoring");
}

}  // namespace coppice::cuda::scoring
