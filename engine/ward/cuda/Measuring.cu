#include <cub/block/block_reduce.cuh>

#include "compute/cuda/Numbers.cuh"
#include "plan/Pooling.h"
#include "ward/cuda/Measuring.h"

namespace coppice::cuda {
namespace {

constexpr int measuringThreads = 256;
/// The lanes that share a row. With few, a multiprocessor has more wide rows in hand than its caches hold: 8 and 32
/// take 0.79 and 0.39 ms for 1000×300×1024 float16 on an H200.
constexpr int narrowRowLanes = 8;
constexpr int wideRowLanes = warpLanes;
/// Shorter rows give a warp too little to do. For 10 steps 8 and 32 lanes take 0.11 and 0.22 ms, and for 16, 0.34 and
/// 0.20.
constexpr int leastStepsForWarp = 13;

enum class Copy : std::uint8_t { None, Halves, Floats, Doubles };

/// Later readings of a row come from the cache.
template <typename Stored, int Lanes>
struct RowTeam {
  const Stored* numbers;
  int columns;

  /// Calls `use(octet, firstColumn)` on this lane's share of the first `width` columns.
  template <typename Use>
  __device__ void forOctets(int width, Use use) const {
#pragma unroll 2
    for (int first = threadIdx.x % Lanes * 8; first < width; first += Lanes * 8) {
      use(Octet<Stored>(numbers, first, columns), first);
    }
  }

  [[nodiscard]] __device__ Wide<Stored> largest() const {
    Wide<Stored> top = 0;
    forOctets(columns, [&](const Octet<Stored>& octet, int) {
      for (const Wide<Stored> value : octet.at) top = largerOf(top, value);
    });
    return largestOverLanes<Lanes>(top);
  }

  template <typename Sum>
  [[nodiscard]] __device__ Sum lengthTimes(Sum shrink) const {
    Sum squares = 0;
    forOctets(columns, [&](const Octet<Stored>& octet, int) {
      for (const Sum value : octet.at) squares += (value * shrink) * (value * shrink);
    });
    return sqrt(sumOverLanes<Lanes>(squares));
  }

  /// `out` has `width` numbers, and gets zeros past the row's end. It divides, since multiplying by the
  /// inverse would leave parallel rows a rounding error apart.
  template <typename Out, typename Sum>
  __device__ void write(Out* out, int width, Sum shrink, Sum divisor) const {
    forOctets(width, [&](const Octet<Stored>& octet, int first) {
#pragma unroll
      for (int k = 0; k < 8; ++k) {
        if (first + k < width) out[first + k] = static_cast<Out>(octet.at[k] * shrink / divisor);
      }
    });
  }

  /// The largest number comes to lie just under float16's limit, so only bits that float32 would round away are lost.
  __device__ void writeHalves(const HalfRows& halves, std::int64_t set, int leaf, float shrink, float factor) const {
    constexpr float lift = 1 << 14;
    forOctets(halves.steps * HalfRows::stepColumns, [&](const Octet<Stored>& octet, int first) {
      const auto pairAt = [&](int k) {
        const __half2 pair = __floats2half2_rn(octet.at[k] * shrink * lift, octet.at[k + 1] * shrink * lift);
        return reinterpret_cast<const unsigned&>(pair);
      };
      halves.wordOf(set, leaf, first) = {pairAt(0), pairAt(2), pairAt(4), pairAt(6)};
    });
    if (threadIdx.x % Lanes == 0) halves.factorsOf(set)[leaf] = factor / lift;
  }
};

template <typename Stored, Copy Kind, int Lanes = narrowRowLanes>
__global__ void __launch_bounds__(measuringThreads)
    measureRows(const Batch batch, const Measuring out, int blocksPerSet) {
  using Sum = std::conditional_t<Kind == Copy::Doubles, double, Wide<Stored>>;
  const std::int64_t set = blockIdx.x / blocksPerSet;
  const Member member = batch.members[set];
  const int row = blockIdx.x % blocksPerSet * (measuringThreads / Lanes) + threadIdx.x / Lanes;
  // A team without a row reads nothing, but must take part in its warp's shuffles.
  const RowTeam<Stored, Lanes> team{rowOf<Stored>(member.set, row), row < member.set.rows ? member.set.columns : 0};
  const Sum largest = team.largest();
  const Sum shrink = shrinkFactor(largest);
  const Sum length = team.lengthTimes(shrink);
  if (row >= member.set.rows) return;
  if (threadIdx.x % Lanes == 0) out.measures[set * out.mostRows + row] = {largest, length / shrink};

  const int leaf = row - member.protectedRows();
  if (leaf < 0) return;
  const Sum divisor = out.normalize && length > 0 ? length : shrink;
  const std::int64_t place = set * batch.capacity + leaf;
  if constexpr (Kind == Copy::Halves) {
    team.writeHalves(out.halves, set, leaf, shrink, largest > 0 ? 1 / divisor : 0);
  } else if constexpr (Kind == Copy::Floats) {
    team.write(out.floats.values + place * out.floats.width, out.floats.width, shrink, divisor);
  } else if constexpr (Kind == Copy::Doubles) {
    team.write(out.doubles + place * team.columns, team.columns, shrink, divisor);
  }
}

/// Joins the facts about two lots of rows. Among equals the first row counts, and -1, for none, comes last.
struct JoinReports {
  __device__ static bool comesFirst(int row, int other) {
    return static_cast<unsigned>(row) < static_cast<unsigned>(other);
  }

  __device__ static void keepGreater(double& value, int& row, double other, int otherRow, double sign = 1) {
    if (sign * other > sign * value || (other == value && comesFirst(otherRow, row))) {
      value = other;
      row = otherRow;
    }
  }

  __device__ RowFacts operator()(RowFacts facts, const RowFacts& other) const {
    if (comesFirst(other.nonFiniteRow, facts.nonFiniteRow)) {
      facts.nonFiniteRow = other.nonFiniteRow;
      facts.hasNan = other.hasNan;
    }
    facts.zeroRows += other.zeroRows;
    if (comesFirst(other.firstZeroRow, facts.firstZeroRow)) facts.firstZeroRow = other.firstZeroRow;
    keepGreater(facts.largest, facts.largestRow, other.largest, other.largestRow);
    keepGreater(facts.longest, facts.longestRow, other.longest, other.longestRow);
    keepGreater(facts.shortest, facts.shortestRow, other.shortest, other.shortestRow, -1);
    return facts;
  }
};

__device__ RowFacts factsOfRow(const RowMeasure& measure, int row, bool isLeaf) {
  if (!isfinite(measure.largest)) return {.nonFiniteRow = row, .hasNan = isnan(measure.largest)};
  if (!isLeaf) return {};
  if (measure.largest == 0) return {.zeroRows = 1, .firstZeroRow = row};
  return {.largest = measure.largest,
          .largestRow = row,
          .shortest = measure.length,
          .shortestRow = row,
          .longest = measure.length,
          .longestRow = row};
}

constexpr int reportThreads = 64;

__global__ void __launch_bounds__(reportThreads) startReports(const Batch batch, const Measuring in) {
  using Reduce = cub::BlockReduce<RowFacts, reportThreads>;
  __shared__ typename Reduce::TempStorage storage;
  const std::int64_t set = blockIdx.x;
  const Member member = batch.members[set];
  RowFacts facts;
  bool hasZeroRow = false;
  bool hasUnitRows = true;
#pragma unroll 4
  for (int row = threadIdx.x; row < member.set.rows; row += reportThreads) {
    const RowMeasure measure = in.measures[set * in.mostRows + row];
    facts = JoinReports()(facts, factsOfRow(measure, row, row >= member.protectedRows()));
    hasZeroRow |= measure.largest == 0;
    hasUnitRows &= isUnitLength(measure.length);
  }
  facts = Reduce(storage).Reduce(facts, JoinReports());
  hasZeroRow = __syncthreads_or(hasZeroRow);
  hasUnitRows = __syncthreads_and(hasUnitRows);
  if (threadIdx.x != 0) return;
  batch.reportOf(set) = {.rows = facts, .hasZeroRow = hasZeroRow, .hasUnitRows = hasUnitRows};
  if (batch.forest.hasUnitRows != nullptr) batch.forest.hasUnitRows[member.index] = hasUnitRows;
}

/// It errs towards doubt, since the host looks again at every set whose verdict would give a message.
template <typename Stored>
__global__ void __launch_bounds__(measuringThreads) testSquares(const Batch batch, int blocksPerSet) {
  constexpr double roundingShare = 1e-5;
  constexpr int side = 16;
  const std::int64_t set = blockIdx.x / blocksPerSet;
  const SetView matrix = batch.members[set].set;
  const int row = blockIdx.x % blocksPerSet * side + threadIdx.x / side;
  if (matrix.rows != matrix.columns || row >= matrix.rows) return;
  SetReport& report = batch.reportOf(set);
  const auto tolerance = static_cast<Wide<Stored>>(roundingShare * report.rows.largest);
  bool unlike = false;
  for (int column = threadIdx.x % side; column <= row && !unlike; column += side) {
    const auto lower = static_cast<Wide<Stored>>(rowOf<Stored>(matrix, row)[column]);
    const auto upper = static_cast<Wide<Stored>>(rowOf<Stored>(matrix, column)[row]);
    unlike |= column < row && (abs(lower - upper) > tolerance || min(lower, upper) < -tolerance);
    if (column == row && abs(lower) > tolerance) report.hasDiagonal = true;
  }
  if (unlike) report.isUnlikeDistances = true;
}

bool readsRowsByWarps(const Measuring& out) {
  return out.halves.steps >= leastStepsForWarp;
}

template <typename Stored>
auto measuringKernel(const Measuring& out) {
  if constexpr (sizeof(Stored) == 2) {
    if (readsRowsByWarps(out)) return measureRows<Stored, Copy::Halves, wideRowLanes>;
    if (out.halves.words != nullptr) return measureRows<Stored, Copy::Halves>;
  } else {
    if (out.floats.values != nullptr) return measureRows<Stored, Copy::Floats>;
  }
  return out.doubles != nullptr ? measureRows<Stored, Copy::Doubles> : measureRows<Stored, Copy::None>;
}

}  // namespace

void measureGroup(const Batch& batch, const Measuring& measuring, bool anySquare, cudaStream_t stream) {
  const auto blocksFor = [&](int rows) { return static_cast<int>(divideUp(std::max(measuring.mostRows, 1), rows)); };
  const int rowsPerBlock = measuringThreads / (readsRowsByWarps(measuring) ? wideRowLanes : narrowRowLanes);
  withStoredType(measuring.scalar, [&]<typename Stored>(Stored) {
    const auto kernel = measuringKernel<Stored>(measuring);
    kernel<<<batch.sets * blocksFor(rowsPerBlock), measuringThreads, 0, stream>>>(batch, measuring,
                                                                                  blocksFor(rowsPerBlock));
    startReports<<<batch.sets, reportThreads, 0, stream>>>(batch, measuring);
    if (anySquare)
      testSquares<Stored><<<batch.sets * blocksFor(16), measuringThreads, 0, stream>>>(batch, blocksFor(16));
  });
  check(cudaGetLastError(), "start reading the rows");
}

}  // namespace coppice::cuda
