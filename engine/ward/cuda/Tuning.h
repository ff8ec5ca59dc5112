#pragma once

#include <cstddef>
#include <cstdint>

namespace coppice::cuda {

/// Every constant that trades speed, with what chose it. Times are microseconds on an H100, for sets × rows of cosine
/// distances between random vectors or, where it says so, ColBERT tokens.
struct Tuning {
  // These decide the order of the arithmetic, so they must never depend on the batch.

  /// Sets with this many live clusters are finished in shared memory, or as many as the card has room for.
  /// 160, 208 and 300 take 396, 369 and 343 for 128×512, and 494, 364 and 265 for 264×300 tokens.
  std::int32_t onChipRows = 317;
  /// A set that starts on chip from tensor cores moves to a smaller block at this many clusters, so that several sets
  /// share a multiprocessor while their last rounds wait on barriers. 64, 80, 96, 112 and 150 keep an H200 busy for
  /// 3450, 3400, 3370, 3450 and 3510 to pool 5000×314 tokens.
  std::int32_t handOverRows = 96;
  /// Sweeps over the candidate lists in a pass. 1, 3, 4, 6 and 10 take 4416, 2109, 2028, 2060 and 2092 for 264×1024.
  std::int32_t sweeps = 4;
  /// A set gets as many passes as would bring it on chip at this rate of shrinking. An idle pass costs 4.
  /// Too few leave sets off chip: pooling 32×1030 tokens takes a tenth longer at 0.83 than at 0.88.
  float expectedShrink = 0.88F;
  /// Passes end for a set once one pairs fewer than this share of its clusters, which keeps their cost quadratic.
  float stallShare = 1.0F / 128;
  /// Larger sets get passes until they stall or fit on chip, and the host waits to see when that is.
  std::int32_t unwatchedRows = 4096;
  /// Larger Euclidean sets are linked from their centroids. Up to here the two matrices take 2 GiB.
  std::int32_t matrixRows = 16384;

  // These change the speed alone.

  /// Rewriting stages rows up to this wide in shared memory, the most that needs no opt-in. Staging takes 264×1024
  /// from 4413 to 2045.
  std::int32_t stagedColumns = 3072;
  /// 1 and 2 take 271 and 256 for 264×300; 4 gains nothing more.
  std::int32_t rowsPerWarp = 2;
  /// Threads that finish a small set with a multiprocessor to itself. 256, 512 and 1024 take 49, 43 and 43 for 32×128.
  std::int32_t finishThreadsAlone = 512;
  /// The fewest where sets share one. 128 and 256 keep an H200 busy for 2120 and 2400 to pool 10,000×128 tokens.
  std::int32_t finishThreadsCrowded = 128;
  /// The card memory that one call takes for scratch, unless a single set needs more.
  std::size_t scratchBytes = std::size_t{960} << 20;
  /// Groups take turns on this many streams, so that one group's short steps overlap another's long ones.
  /// 1, 2, 3 and 6 take 14,060, 13,120, 13,060 and 13,010 to pool 1000×1030 tokens.
  std::int32_t streams = 3;
  /// With more rows than this, the host reads a call's reports while the card takes its means.
  std::int64_t rowsForSideStream = 20'000;
  /// A group of this many sets keeps every multiprocessor busy.
  std::int32_t setsToFillCard = 256;
  /// Sets in host memory go to the card in batches of this size, on up to this many threads.
  std::size_t uploadBytes = std::size_t{8} << 20;
  std::int32_t uploadThreads = 6;
  /// The terms that one launch of a search among centroids sums, about a twentieth of a second.
  std::int64_t termsPerSearch = std::int64_t{1} << 39;
  /// 16, 64 and 256 take 4.35, 4.08 and 4.04 seconds for 500,000 rows of 32.
  std::int32_t searchBlocksPerMultiprocessor = 256;
};

/// What a small call from host memory costs once CUDA is running. `auto` leaves shorter jobs to the CPU.
inline constexpr double secondsToReachRunningCard = 2e-3;

/// Nearest neighbours that a pass keeps for each row: one cache line's worth.
inline constexpr int candidatesPerRow = 8;

/// Rows that a warp searches at once on chip. 2 and 4 keep an H200 busy for 3560 and 3420 to pool 5000×314 tokens.
inline constexpr int rowsSearchedTogether = 4;

/// Weights that a lane updates at once. 1 and 2 keep it busy for 3540 and 3490; 4 gains nothing more.
inline constexpr int weightsUpdatedTogether = 2;

/// Up to this many merges are sorted by counting: for 127, a bitonic network took a tenth of the whole link.
inline constexpr int countingSortMerges = 640;

}  // namespace coppice::cuda
