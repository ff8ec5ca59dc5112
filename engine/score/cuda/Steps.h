// How documents lie on the card while they are scored.
//
// A node is a row of a document or one of its clusters. With a document's cuts sorted by their number of merges, a node
// stands in a run of consecutive ones. A pass multiplies each node that stands at any of its cuts with the queries
// once, in an order that lets one running maximum serve many cuts.
#pragma once

#include "pool/cuda/CardScaling.h"
#include "score/cuda/CardDocument.h"
#include "score/cuda/Sheets.h"
#include "tree/Cut.h"

namespace coppice::cuda::scoring {

/// What a search sees of a vector.
enum class Encoding : std::uint8_t { Floats, Int8, Signs, Plaid };

/// A warp has a lane for each level of a pass, and four tables of maxima fit the shared memory of any card.
inline constexpr int mostCuts = 28;

/// Some cuts in one encoding.
struct Pass {
  Encoding encoding = Encoding::Floats;
  std::int32_t cuts = 0;
  CutRule rules[mostCuts];
  CardScaling scaling;
  /// Whether only the rows are multiplied, and clusters add their rows' products: see TreeWalk.cu.
  bool walksTrees = false;
  /// Whether the table of maxima has entries for windows of cuts, which take more shared memory.
  bool hasWindows = false;

  /// The floats give the unpooled scores too, as the level after the cuts'.
  [[nodiscard]] __host__ __device__ bool hasUnpooled() const { return encoding == Encoding::Floats; }
  [[nodiscard]] __host__ __device__ int levels() const { return cuts + (hasUnpooled() ? 1 : 0); }
};

/// A step is half a sheet. The tensor cores deal its rows to four streams of lanes, each of which has its own running
/// maximum. A stream gets 8 nodes that float16 holds or, if the step is split, the high and the low halves of 4.
inline constexpr int stepRows = sheetRows / 2;
inline constexpr int streams = 4;
inline constexpr int streamSlots = stepRows / streams;

/// A stream takes this many nodes at a time, without a branch.
inline constexpr int strideSlots = streamSlots / 2;

[[nodiscard]] __host__ __device__ constexpr int nodesPerStep(bool isSplit) {
  return isSplit ? stepRows / 2 : stepRows;
}

/// Of every eight rows of a step, the tensor cores give each stream two neighbours. A split node takes both.
[[nodiscard]] __host__ __device__ constexpr int rowOfSlot(int stream, int slot) {
  return 8 * (slot / 2) + 2 * stream + slot % 2;
}

/// What a stream does with its running maximum at a cluster, or after a stride of rows.
struct alignas(4) Flush {
  /// The node starts a new maximum.
  bool restarts;
  /// After the node it raises the table's entry at this byte, and so many more that follow it.
  std::uint8_t more;
  std::uint16_t offset;
};

struct alignas(16) StepNotes {
  static constexpr unsigned isSplit = 1;
  /// Its nodes are rows, of which each stride stands at the same cuts.
  static constexpr unsigned hasRows = isSplit << 6;
  /// They count for the unpooled level, and need their `units` for that.
  static constexpr unsigned isUnpooled = isSplit << 1;
  static constexpr unsigned hasUnits = isSplit << 2;
  /// Its nodes count for the cuts, and need their `scales` for that.
  static constexpr unsigned isPooled = isSplit << 3;
  static constexpr unsigned hasScales = isSplit << 4;
  static constexpr unsigned endsDocument = isSplit << 5;

  /// What turns a product with a node's float16 numbers into that with the row as stored, and with the pooled vector.
  float units[streams][streamSlots];
  float scales[streams][streamSlots];
  Flush flushes[streams][streamSlots];
  struct alignas(16) Head {
    unsigned flags;
    std::int32_t document;
    /// A bit for each slot at which any stream raises more than one entry.
    unsigned longFlushes;
  } head;
};

/// One block multiplies a run of documents, which follow each other without gaps and in any order.
struct Run {
  /// Blocks take this many steps at a time, so a run starts at a multiple of it.
  static constexpr int alignment = 4;

  std::int32_t firstStep;
  std::int32_t steps;
};

struct PlacedDocument : CardDocument {
  std::int32_t run = 0;
  /// Where it starts in the chunk's arrays that have an entry for each row and each merge.
  std::int64_t firstNode = 0;

  [[nodiscard]] __host__ __device__ int nodes() const { return vectors.rows + merges(); }
  [[nodiscard]] __host__ __device__ bool splitsRows() const { return bytesOf(vectors.scalar) > 2; }
  [[nodiscard]] __host__ __device__ int rowSteps() const {
    return static_cast<int>(divideUp(vectors.rows, nodesPerStep(splitsRows())));
  }
};

struct DocumentPlan {
  bool hasUnitRows;
  // The rest is of the current pass.
  std::int32_t firstStep;
  std::int32_t steps;
  bool hasCancellingClusters;
  /// For each cut, its place among the sorted ones.
  std::uint8_t placeOf[mostCuts];
};

/// Where a node's rows start when the tree is walked with the larger half of each merge first, and how many sums then
/// wait for a second half.
struct NodePlace {
  std::int32_t start;
  std::int32_t depth;
  /// While these are worked out, the node from which they count.
  std::int32_t above;
};

/// A node as TreeWalk.cu meets it.
struct alignas(16) Visit {
  /// As in `StepNotes`. A cluster's sum is multiplied by both, as their product may pass the range of float32.
  float unit;
  float scale;
  /// The table's entries for the cuts at which it stands: see `Table::spanFor`. Without any between, the stride is 0.
  std::uint8_t firstEntry;
  std::uint8_t lastEntry;
  std::uint8_t entryStride;
  /// For a row, how many clusters end with it.
  std::uint8_t endingClusters;
  /// For a cluster, where the walk keeps the sums of its two halves and its own.
  std::uint8_t firstHalfAt;
  std::uint8_t secondHalfAt;
  std::uint8_t sumAt;
};

/// What the walk itself seldom needs of a visit.
struct VisitFacts {
  union {
    float rowLength;
    std::int32_t merge;
  };
  /// It stands at the sorted cuts from `first` up to `last`.
  std::uint8_t first;
  std::uint8_t last;
  /// The cluster's rows cancel so nearly that adding their products would lose the digits that matter.
  bool cancels;
};

/// The documents that are scored together, with their scratch memory.
struct Chunk {
  std::int32_t size = 0;
  std::int32_t runCount = 0;
  /// The room of all runs, of the longest, and of the longest document.
  std::int32_t steps = 0;
  std::int32_t mostRunSteps = 0;
  std::int32_t mostDocumentSteps = 0;

  PlacedDocument* documents = nullptr;
  DocumentPlan* plans = nullptr;
  Run* runs = nullptr;

  /// For each node, and twice for `places`.
  NodePlace* places = nullptr;
  std::int32_t* rowsInOrder = nullptr;
  Visit* visits = nullptr;
  VisitFacts* visitFacts = nullptr;

  Sheets sheets;
  StepNotes* notes = nullptr;
  /// `[steps][streamSlots][streams]`: a row or, counting on from the rows, a merge; negative for padding.
  std::int32_t* nodes = nullptr;
  /// For each row of the sheets, its PLAID centroid.
  std::int32_t* centroids = nullptr;
  /// `[productGroups * groupStrips][steps * stepRows][stripRows]`
  float* products = nullptr;
  std::int32_t productGroups = 0;

  /// `[size][segments][levels]`, with the cuts sorted.
  float* segmentScores = nullptr;
  /// `[queries][levels][size]`
  float* scores = nullptr;
  /// The least of each bad document's set, shifted left by 8 bits, plus its int8 `Misfit`. None stands for overflow.
  unsigned long long* firstBad = nullptr;

  [[nodiscard]] __device__ NodePlace* placesOf(const PlacedDocument& document) const {
    return places + 2 * document.firstNode;
  }
};

}  // namespace coppice::cuda::scoring
