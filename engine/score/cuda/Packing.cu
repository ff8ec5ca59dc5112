#include <algorithm>

#include "score/cuda/Kernels.h"
#include "score/cuda/Rows.cuh"

namespace coppice::cuda::scoring {
namespace {

constexpr int packWarps = 8;

/// Four lanes share a row.
constexpr int rowLanes = warpLanes / slabRows;
constexpr int quarterColumns = Panel::columns / Panel::quarters;

struct PackedRow {
  /// The power of two that the row was divided by, and its length after that.
  float unit;
  float length;
  bool isFinite;
};

/// The biased exponent of the row's largest magnitude, which is 255 for a NaN or an infinity.
__device__ int largestExponent(const SetView& set, int row) {
  unsigned largest = 0;
  if (row >= 0) {
#pragma unroll 4
    for (int column = threadIdx.x % rowLanes * Octet::size; column < set.columns; column += quarterColumns) {
      for (const float value : readOctet(set, row, column).values) largest = max(largest, __float_as_uint(value) << 1);
    }
  }
  for (int lanes = 1; lanes < rowLanes; lanes *= 2) largest = max(largest, __shfl_xor_sync(wholeWarp, largest, lanes));
  return static_cast<int>(largest >> 24);
}

/// Rounds the numbers to float16, and leaves in them what that lost.
__device__ uint4 takeHalves(Octet& octet) {
  unsigned words[Octet::size / 2];
#pragma unroll
  for (int i = 0; i < Octet::size; i += 2) {
    const __half2 pair = __floats2half2_rn(octet.values[i], octet.values[i + 1]);
    octet.values[i] -= __low2float(pair);
    octet.values[i + 1] -= __high2float(pair);
    words[i / 2] = reinterpret_cast<const unsigned&>(pair);
  }
  return {words[0], words[1], words[2], words[3]};
}

/// A warp writes one slab of a step, or both if the step is split. A negative `row` gives zeros.
__device__ PackedRow packSlab(const SetView& set, int row, Panel* step, int panels, int slab, bool isSplit) {
  // The largest number comes to about 2^9, so float16 reaches down to 2^-34 of it.
  constexpr int headroom = 9;
  const int lane = threadIdx.x % warpLanes;
  const int exponent = largestExponent(set, row);
  const int unitExponent = min(max(exponent - headroom, 1), 253);
  const float factor = __int_as_float((254 - unitExponent) << 23);
  float squares = 0;
  for (int panel = 0; panel < panels; ++panel) {
    float panelSquares = 0;
#pragma unroll 2
    for (int quarter = 0; quarter < Panel::quarters; ++quarter) {
      const int column = panel * Panel::columns + quarter * quarterColumns + lane % rowLanes * Octet::size;
      Octet octet = row >= 0 ? readOctet(set, row, column) : Octet{};
      for (float& value : octet.values) {
        value *= factor;
        panelSquares = fmaf(value, value, panelSquares);
      }
      step[panel].slabs[slab][quarter][lane] = takeHalves(octet);
      if (isSplit) step[panel].slabs[1][quarter][lane] = takeHalves(octet);
    }
    squares += panelSquares;
  }
  for (int lanes = 1; lanes < rowLanes; lanes *= 2) squares += __shfl_xor_sync(wholeWarp, squares, lanes);
  return {__int_as_float(unitExponent << 23), sqrtf(squares), exponent < 255};
}

/// What turns a packed sum of `size` rows into their mean, divided by its length to the power.
__device__ float pooledScale(const PackedRow& sum, float size, float lengthPower) {
  if (lengthPower == 0) return sum.unit / size;
  if (sum.length == 0) return 0;
  return powf(sum.length / size * sum.unit, 1 - lengthPower) / sum.length;
}

/// The blocks of one `blockIdx.x` share a document, and each warp takes a step at a time.
__global__ void __launch_bounds__(packWarps* warpLanes) packSteps(const __grid_constant__ Chunk chunk) {
  const PlacedDocument document = chunk.documents[blockIdx.x];
  DocumentPlan& plan = chunk.plans[blockIdx.x];
  const int panels = chunk.panelsPerStep();
  const int steps = plan.steps;
  for (int step = blockIdx.y * packWarps + threadIdx.x / warpLanes; step < steps; step += gridDim.y * packWarps) {
    const bool areSums = step >= document.rowSteps();
    const bool isSplit = areSums || document.splitsRows();
    const SetView set = areSums ? chunk.sumsOf(document) : document.vectors;
    StepNotes& notes = chunk.notes[document.firstStep + step];
    for (int slab = 0; slab < (isSplit ? 1 : 2); ++slab) {
      const int place = slab * slabRows + threadIdx.x % warpLanes / rowLanes;
      const int node = notes.nodes[place];
      const PackedRow row =
          packSlab(set, node, chunk.panels + (document.firstStep + step) * panels, panels, slab, isSplit);
      if (node < 0 || threadIdx.x % rowLanes != 0) continue;
      notes.scales[place] = {row.unit, pooledScale(row, areSums ? document.sizeOf(node) : 1, chunk.lengthPower)};
      if (!row.isFinite) plan.isBad = true;
    }
  }
}

/// Reorders a lane's words so that each 16 bytes are one operand of the tensor cores, with words of both slabs in
/// turns.
__device__ void interleaveSlabs(Panel& panel) {
  const int lane = threadIdx.x % warpLanes;
  for (int quarter = 0; quarter < Panel::quarters; ++quarter) {
    const uint4 first = panel.slabs[0][quarter][lane];
    const uint4 second = panel.slabs[1][quarter][lane];
    panel.slabs[0][quarter][lane] = {first.x, second.x, first.y, second.y};
    panel.slabs[1][quarter][lane] = {first.z, second.z, first.w, second.w};
  }
}

/// A block for each tile, and a warp for each of its steps. The two slabs of a step take rows in turns, because the
/// tensor cores give one lane the products of both.
__global__ void packTiles(const SetView rows, const QueryTiles tiles, int panels) {
  const int slabs = tiles.isSplit ? 1 : 2;
  Panel* step = tiles.panels + (std::int64_t{blockIdx.x} * tileSteps + threadIdx.x / warpLanes) * panels;
  for (int slab = 0; slab < slabs; ++slab) {
    const int place = threadIdx.x / rowLanes * slabs + slab;
    const int row = blockIdx.x * tiles.rowsPerTile() + place;
    const PackedRow packed = packSlab(rows, row < rows.rows ? row : -1, step, panels, slab, tiles.isSplit);
    if (threadIdx.x % rowLanes == 0) tiles.units[row] = packed.unit;
  }
  for (int panel = 0; panel < panels; ++panel) interleaveSlabs(step[panel]);
}

}  // namespace

void packQueries(const SetView& rows, const QueryTiles& tiles, cudaStream_t stream) {
  packTiles<<<tiles.tiles, tileSteps * warpLanes, 0, stream>>>(rows, tiles, divideUp(rows.columns, Panel::columns));
  check(cudaGetLastError(), "start packing the queries");
}

void packDocuments(const Chunk& chunk, std::int32_t mostSteps, cudaStream_t stream) {
  const int blocksPerDocument = std::clamp<int>(divideUp(mostSteps, 2 * packWarps), 1, 64);
  packSteps<<<dim3(chunk.size, blocksPerDocument), packWarps * warpLanes, 0, stream>>>(chunk);
  check(cudaGetLastError(), "start packing the documents");
}

}  // namespace coppice::cuda::scoring
