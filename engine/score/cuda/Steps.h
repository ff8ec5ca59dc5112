// How documents lie on the card for the tensor cores.
//
// A node is a row of a document or the sum of one of its clusters. Each node that stands at any cut is multiplied with
// the queries once. With a document's cuts sorted by their number of merges, a node stands in a run of consecutive
// ones, so the nodes can be ordered such that one running maximum serves many cuts.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "compute/cuda/Runtime.h"
#include "score/cuda/CardDocument.h"
#include "tree/Cut.h"

namespace coppice::cuda::scoring {

inline constexpr int warpLanes = 32;
inline constexpr unsigned wholeWarp = ~0U;

/// A warp has a lane for each cut.
inline constexpr int mostCuts = warpLanes;

/// A slab is 8 rows of float16. A step is two slabs: 16 nodes that float16 holds exactly or, if the step is split, the
/// high and the low 11 bits of 8 nodes. Each row is first scaled by a power of two into the range of float16.
inline constexpr int slabRows = 8;
inline constexpr int stepRows = 2 * slabRows;

/// 128 columns of one step, in the order in which the lanes of a warp hand them to the tensor cores: lane `4 * row + i`
/// has the 8 columns from `32 * quarter + 8 * i` on.
struct Panel {
  static constexpr int columns = 128;
  static constexpr int quarters = 4;

  uint4 slabs[2][quarters][warpLanes];
};

/// What to do with the running maximum after a node. All zeros means nothing.
struct alignas(4) Flush {
  /// It counts for the sorted cuts from `first` up to `last`.
  std::uint8_t first;
  std::uint8_t last;
  /// The next node starts a new maximum.
  bool restarts;
  bool isDue;
};

/// The factors that turn a product with a node's float16 rows into the product with its vector as stored, and as
/// pooled. They are NaN for padding, which a maximum then ignores.
struct NodeScales {
  float stored;
  float pooled;
};

struct alignas(16) StepNotes {
  NodeScales scales[stepRows];
  Flush flushes[stepRows];
  /// A row of the document or, after the steps of its rows, a merge; negative for padding.
  std::int32_t nodes[stepRows];
};

/// A document and its places in the arrays of a chunk. Its rows' steps come first, and then its sums', all split.
struct PlacedDocument : CardDocument {
  std::int64_t firstStep = 0;
  std::int64_t firstSumRow = 0;

  [[nodiscard]] __host__ __device__ bool splitsRows() const { return bytesOf(vectors.scalar) > 2; }
  [[nodiscard]] __host__ __device__ int rowsPerStep() const { return splitsRows() ? slabRows : stepRows; }
  [[nodiscard]] __host__ __device__ int rowSteps() const { return divideUp(vectors.rows, rowsPerStep()); }
  [[nodiscard]] __host__ __device__ int mostSteps() const { return rowSteps() + divideUp(merges(), slabRows); }
  /// Sums are twice as wide as 16-bit or 32-bit rows, so that rows that nearly cancel keep their digits.
  [[nodiscard]] __host__ __device__ Scalar sumType() const { return splitsRows() ? Scalar::Float64 : Scalar::Float32; }
  [[nodiscard]] __host__ __device__ int sumRows() const { return merges() * bytesOf(sumType()) / sizeof(float); }
};

/// What the cuts come to for one document.
struct DocumentPlan {
  std::int32_t steps;
  /// The merges of its highest cut.
  std::int32_t merges;
  /// The cuts that differ from the unpooled document.
  std::int32_t sortedCuts;
  /// A number is not finite in float32.
  bool isBad;
  /// For each level, its place among the sorted cuts; the number of all cuts if it is the unpooled document.
  std::uint8_t placeOf[mostCuts + 1];
};

/// The documents that are scored together, with their scratch memory.
struct Chunk {
  std::int32_t size = 0;
  /// The place of its first document among all that are scored.
  std::int64_t first = 0;
  std::int32_t columns = 0;
  std::int32_t cuts = 0;
  CutRule rules[mostCuts];
  float lengthPower = 0;

  PlacedDocument* documents = nullptr;
  DocumentPlan* plans = nullptr;
  StepNotes* notes = nullptr;
  /// `[steps][panelsPerStep()]`
  Panel* panels = nullptr;
  /// `[sumRows][sumStride()]`
  float* sums = nullptr;
  /// `[size][segments][levels()]`
  float* segmentScores = nullptr;
  /// `[size][levels()][queries]`
  float* scores = nullptr;

  [[nodiscard]] __host__ __device__ int levels() const { return cuts + 1; }
  [[nodiscard]] __host__ __device__ int panelsPerStep() const { return divideUp(columns, Panel::columns); }
  [[nodiscard]] __host__ __device__ int sumStride() const { return divideUp(columns, 8) * 8; }

  [[nodiscard]] __device__ void* firstSumOf(const PlacedDocument& document) const {
    return sums + document.firstSumRow * sumStride();
  }
  /// The sum of the rows under each of a document's merges.
  [[nodiscard]] __device__ SetView sumsOf(const PlacedDocument& document) const {
    return {firstSumOf(document), document.sumType(), document.merges(), columns, sumStride()};
  }
};

/// A warp multiplies one tile of query rows, which is this many steps, with whole documents.
inline constexpr int tileSteps = 4;
inline constexpr int tileRows = tileSteps * stepRows;

/// The rows of all queries, without gaps. A segment is the part of one query that lies in one tile.
struct QueryTiles {
  std::int32_t queries = 0;
  std::int32_t tiles = 0;
  std::int32_t segments = 0;
  /// Whether the steps are split, which halves the rows of a tile.
  bool isSplit = false;

  /// `[tiles][tileSteps][panelsPerStep]`
  Panel* panels = nullptr;
  /// `[tiles][rowsPerTile()]`: the power of two that each row was divided by.
  float* units = nullptr;
  /// Each of these has one more entry, for the end.
  std::int32_t* firstRowOfSegment = nullptr;
  std::int32_t* firstSegmentOfTile = nullptr;
  std::int32_t* firstSegmentOfQuery = nullptr;

  [[nodiscard]] __host__ __device__ int rowsPerTile() const { return isSplit ? tileRows / 2 : tileRows; }
};

/// Totals over all chunks. All zeros at the start.
struct Tally {
  /// The vectors that each cut keeps.
  unsigned long long vectors[mostCuts];
  /// `INT32_MAX` less the first document whose scores are not finite, so that the first is the greatest; 0 for none.
  std::int32_t badDocumentFromEnd;
};

}  // namespace coppice::cuda::scoring
