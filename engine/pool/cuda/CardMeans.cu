#include <algorithm>
#include <vector>

#include "compute/cuda/Numbers.cuh"
#include "pool/cuda/CardMeans.h"
#include "ward/cuda/CardMemory.h"

namespace coppice::cuda {
namespace {

constexpr int lanes = 32;
constexpr int warps = 4;
constexpr int columnsPerLane = 4;
constexpr int stretchColumns = lanes * columnsPerLane;

struct Task {
  SetView set;
  const std::int32_t* rowsByLabel;
  const std::int32_t* clusterEnds;
  std::int64_t firstVector;
  std::int32_t clusters;
};

struct Means {
  const Task* tasks;
  void* vectors;
  double lengthPower;
  /// The first set with a vector that its type cannot hold; null where there can be none.
  unsigned long long* firstTooLarge;
};

/// One warp's mean of a cluster over a stretch of columns. Rows are added in the tree's order, in float64.
template <typename Stored>
struct MeanStretch {
  double at[columnsPerLane] = {};

  __device__ static int columnOf(int firstColumn, int k) { return firstColumn + threadIdx.x % lanes + k * lanes; }

  __device__ MeanStretch(const Task& task, int cluster, int firstColumn) {
    const int start = cluster > 0 ? __ldg(task.clusterEnds + cluster - 1) : 0;
    const int size = __ldg(task.clusterEnds + cluster) - start;
#pragma unroll 8
    for (int i = 0; i < size; ++i) {
      add(rowOf<Stored>(task.set, __ldg(task.rowsByLabel + start + i)), firstColumn, task.set.columns);
    }
    if (size == 1 && headroom == 1) return;
    const double toMean = 1 / (size * headroom);
    for (double& sum : at) sum *= toMean;
  }

private:
  /// Keeps the sum of the largest float64 numbers finite.
  static constexpr double headroom = std::is_same_v<Stored, double> ? 1.0 / maxRows : 1;

  __device__ void add(const Stored* row, int firstColumn, int columns) {
#pragma unroll
    for (int k = 0; k < columnsPerLane; ++k) {
      const int column = columnOf(firstColumn, k);
      if (column < columns) at[k] += static_cast<Wide<Stored>>(row[column]) * headroom;
    }
  }
};

template <typename Stored>
__device__ double lengthOf(const MeanStretch<Stored>& stretch) {
  double shrink = 1;
  if constexpr (std::is_same_v<Stored, double>) {
    double largest = 0;
    for (const double value : stretch.at) largest = fmax(largest, fabs(value));
    shrink = shrinkFactor(maxOverLanes<lanes>(largest));
  }
  double squares = 0;
  for (const double value : stretch.at) squares += (value * shrink) * (value * shrink);
  return sqrt(sumOverLanes<lanes>(squares)) / shrink;
}

/// Returns whether the type holds this lane's part of the vector.
template <typename Stored>
__device__ bool writeVector(const Task& task, int cluster, double lengthPower, Stored* out) {
  const int columns = task.set.columns;
  // Most rows are one stretch wide, and are read once. Wider ones are read again after their length is known.
  MeanStretch<Stored> stretch(task, cluster, 0);
  double factor = 1;
  if (lengthPower > 0) {
    double length = lengthOf(stretch);
    for (int first = stretchColumns; first < columns; first += stretchColumns) {
      length = hypot(length, lengthOf(MeanStretch<Stored>(task, cluster, first)));
    }
    if (length > 0) factor = lengthPower == 1 ? 1 / length : pow(length, -lengthPower);
  }
  bool fits = true;
  for (int first = 0; first < columns; first += stretchColumns) {
    if (first > 0) stretch = MeanStretch<Stored>(task, cluster, first);
#pragma unroll
    for (int k = 0; k < columnsPerLane; ++k) {
      const auto value = static_cast<Stored>(static_cast<Wide<Stored>>(stretch.at[k] * factor));
      if (stretch.columnOf(first, k) < columns) out[stretch.columnOf(first, k)] = value;
      fits = fits && isfinite(static_cast<Wide<Stored>>(value));
    }
  }
  return fits;
}

template <typename Stored>
__global__ void __launch_bounds__(warps* lanes) writeMeans(const Means job, int blocksPerSet) {
  const unsigned set = blockIdx.x / blocksPerSet;
  const Task task = job.tasks[set];
  const int first = blockIdx.x % blocksPerSet * warps + threadIdx.x / lanes;
  for (int cluster = first; cluster < task.clusters; cluster += blocksPerSet * warps) {
    Stored* out = static_cast<Stored*>(job.vectors) + (task.firstVector + cluster) * task.set.columns;
    if (!writeVector(task, cluster, job.lengthPower, out) && job.firstTooLarge != nullptr) {
      atomicMin(job.firstTooLarge, set);
    }
  }
}

}  // namespace

std::optional<SetIndex> takeMeans(std::span<const SetView> sets, const CardForest& forest,
                                  std::span<const std::int64_t> offsets, double lengthPower, void* vectors,
                                  const CardCall& call) {
  if (offsets.back() == 0) return std::nullopt;
  cudaStream_t stream = streamOf(call);
  const std::int64_t count = std::ssize(sets);
  std::vector<Task> tasks(count);
  for (std::int64_t i = 0, row = 0; i < count; row += sets[i++].rows) {
    tasks[i] = {sets[i], forest.rowsByLabel + row, forest.clusterEnds + row, offsets[i],
                static_cast<std::int32_t>(offsets[i + 1] - offsets[i])};
  }
  const Task* onCard = upload(tasks, call);
  auto* firstTooLarge = lengthPower > 1 ? allocate<unsigned long long>(1, call) : nullptr;
  if (firstTooLarge != nullptr) check(cudaMemsetAsync(firstTooLarge, 0xff, 8, stream), "clear the workspace");

  // A warp for each cluster where that does not fill the card, and otherwise for every fourth or so.
  const std::int64_t clustersPerWarp = offsets.back() < 50'000 ? 1 : 4;
  const std::int32_t most = std::ranges::max(tasks, {}, &Task::clusters).clusters;
  const auto blocks = static_cast<int>(
      divideUp(std::min<std::int64_t>(most, 16 * offsets.back() / count + 1), warps * clustersPerWarp));
  withStoredType(sets[0].scalar, [&]<typename Stored>(Stored) {
    writeMeans<Stored>
        <<<count * blocks, warps * lanes, 0, stream>>>({onCard, vectors, lengthPower, firstTooLarge}, blocks);
  });
  check(cudaGetLastError(), "start taking the means");
  if (firstTooLarge == nullptr) return std::nullopt;
  const auto set = static_cast<SetIndex>(fetch(firstTooLarge, stream));
  return set < 0 ? std::nullopt : std::optional(set);
}

}  // namespace coppice::cuda
