// Orders a document's nodes. Those that first stand at the same sorted cut form a family, in which the longest lived
// come first. The running maximum over a family thus holds, at each moment, exactly the nodes that reach some cut.
#include "score/cuda/Kernels.h"

namespace coppice::cuda::scoring {
namespace {

constexpr int planThreads = 128;

/// Family 0 is the rows, which all stand from the start. Family 1 + i is the sums that first stand at sorted cut i.
constexpr int families = mostCuts + 1;

struct Tables {
  /// The merges that each sorted cut makes.
  int merges[mostCuts];
  int sortedCuts;
  int familySizes[families];
  /// By family, and by the first sorted cut at which a node no longer stands: how many such nodes there are, and later
  /// the place of the next one.
  int bins[families][mostCuts + 1];
};

/// How many of `count` values, which rise, are at most `limit`.
template <typename Values, typename Limit>
__device__ int countUpTo(int count, Values valueAt, Limit limit) {
  int low = 0;
  while (low < count) {
    const int middle = (low + count) / 2;
    if (valueAt(middle) <= limit) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// `cutBy(tree, rule).merges`
__device__ int mergesMadeBy(const CutRule& rule, const CardDocument& document) {
  double height = rule.value;
  if (rule.kind != CutRule::Kind::Height) {
    const int clusters = rule.clustersFor(document.leaves);
    if (clusters >= document.leaves) return 0;
    height = document.heightOf(document.leaves - clusters - 1);
  }
  return countUpTo(
      document.merges(), [&](int merge) { return document.heightOf(merge); }, height);
}

/// Run by one warp, with a lane for each cut.
__device__ void sortCuts(const Chunk& chunk, const CardDocument& document, Tables& tables, DocumentPlan& plan,
                         Tally& tally) {
  const int cut = threadIdx.x;
  const int merges = cut < chunk.cuts ? mergesMadeBy(chunk.rules[cut], document) : 0;
  const bool differs = cut < chunk.cuts && (merges > 0 || chunk.lengthPower != 0);
  const unsigned differing = __ballot_sync(wholeWarp, differs);
  int place = 0;
  int mostMerges = 0;
  for (int other = 0; other < chunk.cuts; ++other) {
    const int theirs = __shfl_sync(wholeWarp, merges, other);
    place += (differing >> other & 1) && (theirs < merges || (theirs == merges && other < cut));
    mostMerges = max(mostMerges, theirs);
  }
  if (differs) tables.merges[place] = merges;
  if (cut < chunk.cuts) {
    plan.placeOf[1 + cut] = differs ? place : chunk.cuts;
    atomicAdd(&tally.vectors[cut], document.vectors.rows - merges);
  }
  if (cut == 0) {
    plan.placeOf[0] = chunk.cuts;
    plan.sortedCuts = tables.sortedCuts = __popc(differing);
    plan.merges = mostMerges;
    plan.isBad = false;
  }
}

/// Calls `visit(rowOrMerge, bin, isSum)` for every row, and for every sum that stands at any cut.
template <typename Visit>
__device__ void forEachNode(const CardDocument& document, Tables& tables, Visit visit) {
  const auto cutsWithout = [&](int merge) {
    return countUpTo(
        tables.sortedCuts, [&](int cut) { return tables.merges[cut]; }, merge);
  };
  const int rows = document.vectors.rows;
  const int children = 2 * document.merges();
  // The children of all merges, and then the nodes without a parent: the protected rows and the root.
  for (int i = threadIdx.x; i < rows + document.merges(); i += planThreads) {
    const int orphan = i - children;
    const int root = rows + document.merges() - 1;
    const int node = orphan < 0 ? document.childOf(i / 2, i % 2) : orphan < document.protectedRows() ? orphan : root;
    const int last = orphan < 0 ? cutsWithout(i / 2) : tables.sortedCuts;
    if (node < rows) {
      visit(node, tables.bins[0][last], false);
    } else if (const int first = cutsWithout(node - rows); first < last) {
      visit(node - rows, tables.bins[1 + first][last], true);
    }
  }
}

/// Where the rows' or the sums' nodes go.
struct Section {
  StepNotes* notes;
  int nodesPerStep;

  __device__ std::int32_t& nodeAt(int place) const { return notes[place / nodesPerStep].nodes[place % nodesPerStep]; }
  __device__ Flush& flushAt(int place) const { return notes[place / nodesPerStep].flushes[place % nodesPerStep]; }
};

/// Turns one family's counts into places from `place` on, and notes a flush after the last node of each bin.
__device__ void layOutFamily(int family, int place, Tables& tables, const Section& section) {
  const int first = max(family - 1, 0);
  Flush* previous = nullptr;
  for (int last = tables.sortedCuts; last >= first; --last) {
    const int count = tables.bins[family][last];
    if (count == 0) continue;
    tables.bins[family][last] = place;
    place += count;
    // The maximum before this bin counts only for the cuts that this bin does not reach.
    if (previous != nullptr) {
      previous->first = last;
      previous->restarts = false;
    }
    previous = &section.flushAt(place - 1);
    *previous = {static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(last), true, true};
  }
}

/// A block for each document. The order within a bin is left to chance, which no maximum depends on.
__global__ void __launch_bounds__(planThreads) planDocuments(const __grid_constant__ Chunk chunk, Tally* tally) {
  __shared__ Tables tables;
  const PlacedDocument document = chunk.documents[blockIdx.x];
  DocumentPlan& plan = chunk.plans[blockIdx.x];
  const Section rows{chunk.notes + document.firstStep, document.rowsPerStep()};
  const Section sums{rows.notes + document.rowSteps(), slabRows};
  const int thread = threadIdx.x;

  if (thread < warpLanes) sortCuts(chunk, document, tables, plan, *tally);
  for (int i = thread; i < families * (mostCuts + 1); i += planThreads) tables.bins[i % families][i / families] = 0;
  for (int i = thread; i < document.mostSteps() * stepRows; i += planThreads) {
    StepNotes& notes = rows.notes[i / stepRows];
    notes.scales[i % stepRows] = {NAN, NAN};
    notes.flushes[i % stepRows] = {};
    notes.nodes[i % stepRows] = -1;
  }
  __syncthreads();

  forEachNode(document, tables, [](int, int& bin, bool) { atomicAdd(&bin, 1); });
  __syncthreads();

  int size = 0;
  if (thread < families) {
    for (const int count : tables.bins[thread]) size += count;
    tables.familySizes[thread] = size;
  }
  __syncthreads();

  if (thread < families) {
    int place = 0;
    for (int family = 1; family < thread; ++family) place += tables.familySizes[family];
    layOutFamily(thread, place, tables, thread == 0 ? rows : sums);
    if (thread == families - 1) plan.steps = document.rowSteps() + divideUp(place + size, slabRows);
  }
  __syncthreads();

  forEachNode(document, tables,
              [&](int node, int& bin, bool isSum) { (isSum ? sums : rows).nodeAt(atomicAdd(&bin, 1)) = node; });
}

}  // namespace

void planSteps(const Chunk& chunk, Tally* tally, cudaStream_t stream) {
  planDocuments<<<chunk.size, planThreads, 0, stream>>>(chunk, tally);
  check(cudaGetLastError(), "start ordering the clusters");
}

}  // namespace coppice::cuda::scoring
