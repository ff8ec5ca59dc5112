// Wide vectors as floats. A query row's product with a cluster's sum is the sum of its products with the cluster's
// rows, so only the rows are multiplied. A warp then walks each tree with a stack of sums, one query row in each lane.
#include "score/cuda/Cuts.cuh"
#include "score/cuda/Packing.cuh"
#include "score/cuda/Table.cuh"

namespace coppice::cuda::scoring {
namespace {

constexpr int walkWarps = 2;

/// A sum this much shorter than its rows (as squared lengths) magnifies their rounding errors eight times.
constexpr double cancellingShare = 1.0 / 64;

/// A walk takes this many rows at a time, and then the clusters that end with them.
constexpr int stintRows = 16;

/// Where a walk keeps its sums: the last row of the stint before, this stint's rows, and then the stack.
__device__ constexpr int placeOfRow(int position) {
  return 1 + position % stintRows;
}
__host__ __device__ constexpr int placeInStack(int depth) {
  return 1 + stintRows + depth;
}

/// A block for each document. The visits of its rows come first, and then those of its clusters, both in walking order.
__global__ void __launch_bounds__(packThreads)
    listVisits(const __grid_constant__ Chunk chunk, const __grid_constant__ Pass pass) {
  __shared__ SortedCuts cuts;
  const PlacedDocument document = chunk.documents[blockIdx.x];
  if (threadIdx.x == 0) {
    claimSteps(chunk, blockIdx.x, document.rowSteps());
    chunk.plans[blockIdx.x].hasCancellingClusters = false;
  }
  cuts.sort(pass, document, chunk.plans[blockIdx.x]);
  const int rows = document.vectors.rows;
  const NodePlace* places = chunk.placesOf(document);
  cuts.forEachNode(document, [&](int node, int first, int last) {
    const int start = places[node].start;
    const int depth = places[node].depth;
    const Span span = Table::spanFor(pass, first, last);
    Visit visit{.firstEntry = static_cast<std::uint8_t>(span.first), .lastEntry = static_cast<std::uint8_t>(span.last)};
    VisitFacts facts{
        .merge = node - rows, .first = static_cast<std::uint8_t>(first), .last = static_cast<std::uint8_t>(last)};
    int place = start;
    if (node < rows) {
      const bool hasNextLeaf = start >= document.protectedRows() && start + 1 < rows;
      visit.endingClusters =
          depth - (hasNextLeaf ? places[chunk.rowsInOrder[document.firstNode + start + 1]].depth - 1 : 0);
    } else {
      visit.entryStride = span.first + span.stride < span.last ? span.stride : 0;
      const int size = document.rowsUnder(node);
      const int oneHalf = document.rowsUnder(document.childOf(node - rows, 0));
      const int lastRowAt = placeOfRow(start + size - 1);
      // The larger half comes first, so it is a single row only in a pair, and otherwise waits on the stack.
      visit.firstHalfAt = size == 2 ? lastRowAt - 1 : placeInStack(depth);
      visit.secondHalfAt = min(oneHalf, size - oneHalf) == 1 ? lastRowAt : placeInStack(depth + 1);
      visit.sumAt = placeInStack(depth);
      // Each merge before it has taken one sum off the stack.
      place = rows + start - document.protectedRows() - depth + size - 2;
    }
    chunk.visits[document.firstNode + place] = visit;
    chunk.visitFacts[document.firstNode + place] = facts;
  });
}

/// The blocks of one `blockIdx.x` share a document. Its rows go into the sheets in walking order.
__global__ void __launch_bounds__(packThreads, packBlocks)
    packRowsInOrder(const __grid_constant__ Chunk chunk, const CardScaling scaling) {
  const PlacedDocument document = chunk.documents[blockIdx.x];
  const DocumentPlan& plan = chunk.plans[blockIdx.x];
  const int stride = gridDim.y * packTeams;
  withStoredType(document.vectors.scalar, [&]<typename Stored>(Stored) {
    for (int i = blockIdx.y * packTeams + threadIdx.x / vectorLanes; i < document.vectors.rows; i += stride) {
      const RowSum<Stored> row(document.vectors, chunk.rowsInOrder[document.firstNode + i]);
      const std::int64_t place = std::int64_t{plan.firstStep} * stepRows + (i << document.splitsRows());
      const PackedSum packed =
          packSum(row, scaling.powerFor(plan.hasUnitRows), chunk.sheets, place, document.splitsRows());
      if (threadIdx.x % vectorLanes != 0) continue;
      Visit& visit = chunk.visits[document.firstNode + i];
      visit.unit = packed.unit;
      visit.scale = packed.scale;
      chunk.visitFacts[document.firstNode + i].rowLength = packed.length;
      if (!packed.isFinite()) markAsBad(chunk, document);
    }
  });
}

__device__ double squaredLengths(const VisitFacts* rows, int count) {
  double squares = 0;
  for (int i = threadIdx.x % vectorLanes; i < count; i += vectorLanes)
    squares += double{rows[i].rowLength} * rows[i].rowLength;
  return sumOverLanes<vectorLanes>(squares, teamMask<vectorLanes>());
}

/// Gives each cluster that stands at a cut its scale.
__global__ void __launch_bounds__(packThreads, packBlocks)
    measureClusters(const __grid_constant__ Chunk chunk, const __grid_constant__ Pass pass) {
  const PlacedDocument document = chunk.documents[blockIdx.x];
  const double power = pass.scaling.powerFor(chunk.plans[blockIdx.x].hasUnitRows);
  VisitFacts* facts = chunk.visitFacts + document.firstNode;
  const int rows = document.vectors.rows;
  withStoredType(document.vectors.scalar, [&]<typename Stored>(Stored) {
    for (int i = blockIdx.y * packTeams + threadIdx.x / vectorLanes; i < document.merges();
         i += gridDim.y * packTeams) {
      Visit& visit = chunk.visits[document.firstNode + rows + i];
      if (facts[rows + i].first >= facts[rows + i].last) continue;
      const int node = rows + facts[rows + i].merge;
      const RowSum<Stored> sum = sumOfNode<Stored>(chunk, document, node);
      const double length = sum.length();
      const double ofRows = squaredLengths(facts + chunk.placesOf(document)[node].start, document.rowsUnder(node));
      const double trueLength = length / sum.headroom();
      if (threadIdx.x % vectorLanes != 0) continue;
      visit.unit = shrinkFactor(static_cast<float>(trueLength));
      visit.scale = static_cast<float>(sum.factorFor(power, length) * sum.headroom() / visit.unit);
      if (!isfinite(visit.scale)) markAsBad(chunk, document);
      if (trueLength * trueLength >= cancellingShare * ofRows) continue;
      // The walk gives it to no cut, and it is multiplied afterwards.
      visit.firstEntry = visit.lastEntry = Table::prefixAt(pass, 0);
      visit.entryStride = 0;
      facts[rows + i].cancels = chunk.plans[blockIdx.x].hasCancellingClusters = true;
    }
  });
}

/// The product of this lane's query row, as it was packed, with a cluster's sum. The whole warp must call it.
__device__ float multiplyInFloat64(const Multiplication& job, int index, int merge, int strip) {
  const PlacedDocument& document = job.chunk.documents[index];
  const int node = document.vectors.rows + merge;
  const std::int32_t* rows = job.chunk.rowsInOrder + document.firstNode + job.chunk.placesOf(document)[node].start;
  const int queryRow = min(strip * stripRows + laneIndex(), job.queries.rows.rows - 1);
  const float* query = rowOf<float>(job.queries.rows, queryRow);
  const int columns = document.vectors.columns;
  double product = 0;
  for (int first = 0; first < columns; first += warpLanes) {
    double sum = 0;
    withStoredType(document.vectors.scalar, [&]<typename Stored>(Stored) {
      for (int i = 0; first + laneIndex() < columns && i < document.rowsUnder(node); ++i) {
        sum += static_cast<Wide<Stored>>(rowOf<Stored>(document.vectors, rows[i])[first + laneIndex()]);
      }
    });
    for (int lane = 0; lane < min(warpLanes, columns - first); ++lane) {
      product += __shfl_sync(allLanes, sum, lane) * query[first + lane];
    }
  }
  return product == 0 ? 0 : static_cast<float>(product / job.queries.units[queryRow]);
}

__device__ std::byte* walkMemory() {
  extern __shared__ __align__(16) std::byte memory[];
  return memory;
}

/// One warp's way through one document. Its shared memory has the table, some visits, and the sums.
class Walk {
public:
  [[nodiscard]] __host__ __device__ static int sharedBytes(const Multiplication& job) {
    // With the larger half first, each waiting sum at least halves the rows that are left.
    const int mostWaiting = std::bit_width(static_cast<unsigned>(job.chunk.mostDocumentSteps * stepRows));
    return Table::sharedBytes(job.pass) + stagedVisits * sizeof(Visit) + placeInStack(mostWaiting) * sumBytes;
  }

  __device__ Walk(const Multiplication& job, int strip, int index, std::byte* shared)
      : job_(job),
        strip_(strip),
        index_(index),
        table_(job, strip, shared),
        staged_(reinterpret_cast<Staged*>(shared + Table::sharedBytes(job.pass))),
        sums_(reinterpret_cast<float*>(staged_ + stagedVisits) + laneIndex()) {}

  __device__ void run() {
    const Chunk& chunk = job_.chunk;
    const PlacedDocument& document = chunk.documents[index_];
    const int rows = document.vectors.rows;
    if (rows == 0) return;
    const int lastNode = document.nodes() - 1;
    const bool isSplit = document.splitsRows();
    const auto* visits = reinterpret_cast<const Staged*>(chunk.visits + document.firstNode);
    const std::int64_t firstStep =
        std::int64_t{strip_ - job_.firstGroup * groupStrips} * chunk.steps + chunk.plans[index_].firstStep;
    const float* products = chunk.products + firstStep * stepRows * stripRows + laneIndex();

    // The first lanes read the visits of a stint's rows, and the others those of the clusters that come next.
    const auto loadVisits = [&](int firstRow, int firstCluster) {
      const int lane = laneIndex();
      return StagedPair{visits[min(lane < stintRows ? firstRow + lane : firstCluster + lane - stintRows, lastNode)],
                        visits[min(firstCluster + warpLanes + lane - stintRows, lastNode)]};
    };
    Stint next = load(products, 0, isSplit);
    StagedPair pair = loadVisits(0, rows);
    for (int first = 0, firstCluster = rows; first < rows; first += stintRows) {
      __syncwarp();
      const bool hasRow = laneIndex() < min(stintRows, rows - first);
      const int clusters = sumOverWarp(hasRow ? pair.first.scaledByte(offsetof(Visit, endingClusters)) : 0);
      const bool hasCluster = laneIndex() >= stintRows && laneIndex() < stintRows + clusters;
      staged_[laneIndex()] = hasRow || hasCluster ? pair.first : padding();
      staged_[warpLanes + laneIndex()] = warpLanes + laneIndex() < stintRows + clusters ? pair.second : padding();
      const Stint stint = next;
      if (first + stintRows < rows) {
        firstCluster += clusters;
        next = load(products, first + stintRows, isSplit);
        pair = loadVisits(first + stintRows, firstCluster);
      }
      __syncwarp();
      visitRows(stint);
      visitClusters(clusters);
    }
    if (chunk.plans[index_].hasCancellingClusters) visitCancellingClusters(document);
    *table_.at(job_.pass.cuts, laneIndex()) = Table::ordered(unpooled_);
    table_.finish(index_);
  }

private:
  static constexpr int sumBytes = stripRows * sizeof(float);
  static constexpr int entryBytes = Table::entryWords * sizeof(int);
  /// No more clusters can end with a stint's rows than there are rows and waiting sums.
  static constexpr int stagedVisits = 2 * warpLanes;
  static_assert(2 * stintRows + std::bit_width(static_cast<unsigned>(maxRows)) < stagedVisits);

  struct Stint {
    float products[stintRows];
  };

  /// A document's steps are whole, so this may read past its last row.
  [[nodiscard]] __device__ static Stint load(const float* products, int firstRow, bool isSplit) {
    Stint stint{};
    const float* first = products + (std::int64_t{firstRow} << isSplit) * stripRows;
    if (isSplit) {
#pragma unroll
      for (int i = 0; i < stintRows; ++i)
        stint.products[i] = __ldcs(first + 2 * i * stripRows) + __ldcs(first + (2 * i + 1) * stripRows);
    } else {
#pragma unroll
      for (int i = 0; i < stintRows; ++i) stint.products[i] = __ldcs(first + i * stripRows);
    }
    return stint;
  }

  /// A visit with its small numbers four to a word, as the compiler would take it apart with many more instructions.
  struct alignas(Visit) Staged {
    float unit;
    float scale;
    unsigned words[2];

    /// `start` plus `Times` the member of `Visit` at that offset, which takes one instruction.
    template <std::uint8_t Times = 1>
    [[nodiscard]] __device__ unsigned scaledByte(std::size_t offset, unsigned start = 0) const {
      return __dp4a(words[(offset - offsetof(Staged, words)) / 4], unsigned{Times} << offset % 4 * 8, start);
    }
  };
  struct StagedPair {
    Staged first;
    Staged second;
  };
  static_assert(offsetof(Visit, firstEntry) == offsetof(Staged, words) && sizeof(Visit) == sizeof(Staged));

  /// A visit that changes nothing which is read later, so that rows and clusters can be taken several at a time.
  /// `fmaxf` passes over its NaN, and it writes only sums that are written again before they are read.
  [[nodiscard]] __device__ Staged padding() const {
    const unsigned unread = Table::prefixAt(job_.pass, 0);
    return {NAN, 0, {unread | unread << 8, 0}};
  }

  [[nodiscard]] __device__ static unsigned bytesBefore(const void* shared) {
    return static_cast<const std::byte*>(shared) - walkMemory();
  }
  [[nodiscard]] __device__ float& sumOf(const Staged& visit, std::size_t member) const {
    return *reinterpret_cast<float*>(walkMemory() + visit.scaledByte<sumBytes>(member, sumsOffset_));
  }
  [[nodiscard]] __device__ unsigned entryOf(const Staged& visit, std::size_t member) const {
    return visit.scaledByte<entryBytes>(member, tableOffset_);
  }
  __device__ static void raise(unsigned entry, int key) {
    atomicMax(reinterpret_cast<int*>(walkMemory() + entry), key);
  }

  /// A row stands from the first cut on, so it has one entry.
  __device__ void visitRows(const Stint& stint) {
    // No read may pass a write to shared memory, so several are made at once.
    constexpr int together = 8;
    sums_[0] = lastRow_;
#pragma unroll
    for (int first = 0; first < stintRows; first += together) {
      Staged rows[together];
#pragma unroll
      for (int i = 0; i < together; ++i) rows[i] = staged_[first + i];
#pragma unroll
      for (int i = 0; i < together; ++i) {
        const float product = stint.products[first + i];
        sums_[placeOfRow(first + i) * stripRows] = lastRow_ = product * rows[i].unit;
        unpooled_ = fmaxf(unpooled_, lastRow_);
        raise(entryOf(rows[i], offsetof(Visit, firstEntry)), Table::ordered(product * rows[i].scale));
      }
    }
  }

  __device__ void visitClusters(int count) {
    // These share one branch. 1, 2 and 4 take 5.4, 5.4 and 5.1 ms for 1000×300 and 7200 query rows on an H200.
    constexpr int together = 4;
#pragma unroll 1
    for (int first = 0; first < count; first += together) {
      Staged clusters[together];
      int keys[together];
      unsigned anyStride = 0;
#pragma unroll
      for (int i = 0; i < together; ++i) clusters[i] = staged_[stintRows + first + i];
#pragma unroll
      for (int i = 0; i < together; ++i) {
        const Staged& cluster = clusters[i];
        const float sum = sumOf(cluster, offsetof(Visit, firstHalfAt)) + sumOf(cluster, offsetof(Visit, secondHalfAt));
        sumOf(cluster, offsetof(Visit, sumAt)) = sum;
        keys[i] = Table::ordered(sum * cluster.unit * cluster.scale);
        anyStride = cluster.scaledByte(offsetof(Visit, entryStride), anyStride);
      }
#pragma unroll
      for (int i = 0; i < together; ++i) {
        raise(entryOf(clusters[i], offsetof(Visit, firstEntry)), keys[i]);
        raise(entryOf(clusters[i], offsetof(Visit, lastEntry)), keys[i]);
      }
      if (!__any_sync(allLanes, anyStride != 0)) continue;
#pragma unroll
      for (int i = 0; i < together; ++i) raiseEntriesBetween(clusters[i], keys[i]);
    }
  }

  __device__ void raiseEntriesBetween(const Staged& cluster, int key) const {
    const unsigned stride = cluster.scaledByte<entryBytes>(offsetof(Visit, entryStride));
    if (stride == 0) return;
    const unsigned last = entryOf(cluster, offsetof(Visit, lastEntry));
    unsigned entry = entryOf(cluster, offsetof(Visit, firstEntry)) + stride;
#pragma unroll 1
    do {
      raise(entry, key);
    } while ((entry += stride) < last);
  }

  __device__ void visitCancellingClusters(const PlacedDocument& document) {
    for (std::int64_t i = document.firstNode + document.vectors.rows; i < document.firstNode + document.nodes(); ++i) {
      const VisitFacts facts = job_.chunk.visitFacts[i];
      if (!facts.cancels) continue;
      const Visit& visit = job_.chunk.visits[i];
      const float product = multiplyInFloat64(job_, index_, facts.merge, strip_) * visit.unit * visit.scale;
      for (int cut = facts.first; cut < facts.last; ++cut)
        atomicMax(table_.at(cut, laneIndex()), Table::ordered(product));
    }
  }

  const Multiplication& job_;
  int strip_;
  int index_;
  Table table_;
  Staged* staged_;
  float* sums_;
  unsigned tableOffset_ = bytesBefore(table_.at(0, laneIndex()));
  unsigned sumsOffset_ = bytesBefore(sums_);
  float lastRow_ = 0;
  float unpooled_ = -INFINITY;
};

/// A warp for each strip and document.
__global__ void __launch_bounds__(walkWarps* warpLanes, 8) walkDocuments(const __grid_constant__ Multiplication job) {
  const int warp = warpIndex();
  const int strip = job.firstGroup * groupStrips + blockIdx.x * walkWarps + warp;
  if (strip < job.queries.strips()) Walk(job, strip, blockIdx.y, walkMemory() + warp * Walk::sharedBytes(job)).run();
}

}  // namespace

void planWalks(const Chunk& chunk, const Pass& pass, cudaStream_t stream) {
  const dim3 grid(chunk.size, std::clamp(2 * chunk.mostDocumentSteps, 1, 256));
  listVisits<<<chunk.size, packThreads, 0, stream>>>(chunk, pass);
  packRowsInOrder<<<grid, packThreads, 0, stream>>>(chunk, pass.scaling);
  measureClusters<<<grid, packThreads, 0, stream>>>(chunk, pass);
  check(cudaGetLastError(), "start packing the documents");
}

void walkTrees(const Multiplication& job, cudaStream_t stream) {
  const dim3 grid(job.groups * groupStrips / walkWarps, job.chunk.size);
  walkDocuments<<<grid, walkWarps * warpLanes, walkWarps * Walk::sharedBytes(job), stream>>>(job);
  check(cudaGetLastError(), "start adding up the products");
}

}  // namespace coppice::cuda::scoring
