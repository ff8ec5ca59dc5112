#include <algorithm>
#include <utility>

#include "ward/cuda/CentroidWard.h"
#include "ward/cuda/Finish.cuh"
#include "ward/cuda/Tile.cuh"

namespace coppice::cuda {
namespace {

constexpr int listThreads = 1024;

__global__ void startAsLeaves(const CentroidWorkspace work, int rows) {
  const int slot = blockIdx.x * blockDim.x + threadIdx.x;
  if (slot >= rows) return;
  work.clusters[slot] = {slot, 1, 0};
  work.nearest[slot] = noKey;
  work.live[slot] = work.toSearch[slot] = slot;
}

/// A block takes a tile of the rows to search through every `gridDim.y`-th tile of the live clusters.
__global__ void __launch_bounds__(tileThreads)
    findNeighbours(const CentroidWorkspace work, const Points points, const RoundCounts counts) {
  using Sums = Tile<Geometry::Euclidean>;
  const auto searched = [&](int row) { return work.toSearch[min(blockIdx.x * tileRows + row, counts.searches - 1)]; };
  const auto centroidOf = [&](int slot) { return points.values + std::int64_t{slot} * points.width; };
  int slots[Sums::share];
  float sizes[Sums::share];
  Key nearest[Sums::share];
#pragma unroll
  for (int i = 0; i < Sums::share; ++i) {
    slots[i] = searched(Sums::rowOf(i));
    sizes[i] = work.clusters[slots[i]].size;
    nearest[i] = noKey;
  }
  for (int first = blockIdx.y * tileRows; first < counts.live; first += gridDim.y * tileRows) {
    const auto other = [&](int column) { return work.live[min(first + column, counts.live - 1)]; };
    const Sums tile([&](int row) { return centroidOf(searched(row)); },
                    [&](int column) { return centroidOf(other(column)); }, points.width);
#pragma unroll
    for (int j = 0; j < Sums::share; ++j) {
      const int slot = other(Sums::columnOf(j));
      const float size = work.clusters[slot].size;
#pragma unroll
      for (int i = 0; i < Sums::share; ++i) {
        // Ward's distance from two centroids (resources/docs/ward.md).
        const float squared = squaredDistance(2 * (sizes[i] * size) * tile.sums[i][j], sizes[i] + size);
        if (slot != slots[i]) nearest[i] = min(nearest[i], keyOf(squared, slots[i] ^ slot));
      }
    }
  }
#pragma unroll
  for (int i = 0; i < Sums::share; ++i) {
    const Key key = minOverLanes(nearest[i], tileRows / Sums::share);
    if (Sums::columnOf(0) == 0) atomicMin(&work.nearest[slots[i]], key);
  }
}

/// With `searchAll`, every cluster forgets its neighbour.
__global__ void __launch_bounds__(listThreads)
    pairReciprocalNeighbours(const CentroidWorkspace work, int live, int leaves, bool searchAll) {
  const auto isReciprocal = [&](int slot) {
    return work.nearest[neighbourOf(slot, work.nearest[slot])] == work.nearest[slot];
  };
  ListPlaces<3> lists;
  for (int first = 0; first < live; first += blockDim.x) {
    const bool exists = first + threadIdx.x < live;
    const int slot = exists ? work.live[first + threadIdx.x] : 0;
    const Key key = work.nearest[slot];
    const int neighbour = neighbourOf(slot, key);
    const bool leads = exists && isReciprocal(slot) && slot < neighbour;
    const bool stays = exists && (leads || !isReciprocal(slot));
    const bool searches = stays && (searchAll || isReciprocal(neighbour));
    const auto [stayAt, pairAt, searchAt] = lists.take({stays, leads, searches}).at;
    if (!stays) continue;

    if (leads) {
      const Cluster other = work.clusters[neighbour];
      const Cluster merged =
          join(work.clusters[slot], other, distanceOf(key), work.tree.joins, leaves - live + pairAt, leaves);
      work.clusters[slot] = merged;
      work.pairs[pairAt] = {slot, static_cast<float>(other.size) / merged.size, neighbour, 0};
    }
    if (searches) work.toSearch[searchAt] = slot;
    work.live[stayAt] = slot;
    work.nextNearest[slot] = searches ? noKey : key;
  }
  if (threadIdx.x == 0) *work.counts = {lists.length(0), lists.length(1), lists.length(2)};
}

__global__ void moveCentroids(const PlanRow* pairs, const Points points) {
  const PlanRow pair = pairs[blockIdx.x];
  float* first = points.values + std::int64_t{pair.first} * points.width;
  const float* second = points.values + std::int64_t{pair.second} * points.width;
  // In this form equal rows keep their centroid exactly.
  for (int k = threadIdx.x; k < points.width; k += blockDim.x) first[k] += (second[k] - first[k]) * pair.size;
}

/// In portions: a card that drives a display kills a kernel after some seconds, and the job can be cancelled between.
void searchInPortions(CentroidWorkspace work, const Points& points, const RoundCounts& counts, const Tuning& tuning,
                      cudaStream_t stream, const Progress& progress) {
  const int blocksWanted = Card::current().multiprocessors * tuning.searchBlocksPerMultiprocessor;
  const std::int64_t portion =
      divideUp(tuning.termsPerSearch, std::int64_t{counts.live} * points.width * tileRows) * tileRows;
  for (std::int64_t done = 0; done < counts.searches; done += portion, work.toSearch += portion) {
    if (done > 0) check(cudaStreamSynchronize(stream), "link the sets");
    progress.throwIfCancelled();
    const auto searches = static_cast<int>(std::min(portion, counts.searches - done));
    const std::int64_t tiles = divideUp(searches, tileRows);
    const std::int64_t splits = std::min(divideUp(blocksWanted, tiles), divideUp(counts.live, tileRows));
    findNeighbours<<<dim3(tiles, splits), tileThreads, 0, stream>>>(work, points, {counts.live, 0, searches});
  }
}

}  // namespace

CentroidWorkspace carveCentroidWorkspace(Carver& memory, std::int32_t rows) {
  return {.tree = {.joins = memory.take<FoundJoin>(rows),
                   .scratch = memory.take<std::byte>(std::int64_t{rows} * scratchBytesPerRow)},
          .counts = memory.take<RoundCounts>(1),
          .clusters = memory.take<Cluster>(rows),
          .nearest = memory.take<Key>(rows),
          .nextNearest = memory.take<Key>(rows),
          .live = memory.take<std::int32_t>(rows),
          .toSearch = memory.take<std::int32_t>(rows),
          .pairs = memory.take<PlanRow>(rows)};
}

void linkCentroids(const Batch& batch, const Points& points, CentroidWorkspace work, const Tuning& tuning,
                   cudaStream_t stream, const Progress& progress) {
  const int rows = batch.capacity;
  startAsLeaves<<<divideUp(rows, listThreads), listThreads, 0, stream>>>(work, rows);
  for (RoundCounts counts{rows, 0, rows}; counts.live > 1;) {
    searchInPortions(work, points, counts, tuning, stream, progress);
    // A merge can tie with a neighbour that is already noted, and leave pointers that run in a circle.
    pairReciprocalNeighbours<<<1, listThreads, 0, stream>>>(work, counts.live, rows, counts.searches == 0);
    check(cudaGetLastError(), "start a round");
    std::swap(work.nearest, work.nextNearest);
    counts = fetch(work.counts, stream);
    if (counts.pairs > 0) moveCentroids<<<counts.pairs, warpLanes, 0, stream>>>(work.pairs, points);
    const double liveShare = static_cast<double>(counts.live) / rows;
    progress.report(1 - liveShare * liveShare);
  }
  numberSets(batch, work.tree, stream);
}

}  // namespace coppice::cuda
