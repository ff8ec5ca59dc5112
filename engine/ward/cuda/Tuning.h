#pragma once

#include <cstddef>
#include <cstdint>

namespace coppice::cuda {

/// Every constant that trades speed, with what chose it.
struct Tuning {
  // These decide the order of the arithmetic, so they must never depend on the batch.

  /// A set with this many live clusters or fewer is finished in shared memory.
  std::int32_t onChipRows = 208;
  /// Sweeps over the candidate lists in one pass.
  std::int32_t sweeps = 4;
  /// A set gets as many passes as would bring it on chip at this rate of shrinking.
  float expectedShrink = 0.83F;
  /// Passes end for a set once one pairs fewer than this share of its clusters, which keeps their cost quadratic.
  float stallShare = 1.0F / 128;
  /// Larger sets get passes until they stall or fit on chip, and the host waits to see when that is.
  std::int32_t unwatchedRows = 4096;
  /// Larger Euclidean sets are linked from their centroids, with no matrix.
  std::int32_t matrixRows = 16384;

  // These change the speed alone.

  /// Rewriting stages rows up to this wide in shared memory.
  std::int32_t stagedColumns = 3072;
  std::int32_t rowsPerWarp = 2;
  /// Threads of the finishing block when each set has a multiprocessor to itself, and the fewest when they share.
  std::int32_t finishThreadsAlone = 512;
  std::int32_t finishThreadsCrowded = 256;
  /// The most that one group of sets uploads, and the most card memory that it takes, unless it is a single set.
  std::size_t uploadBytes = std::size_t{24} << 20;
  std::size_t groupBytes = std::size_t{4} << 30;
};

/// Nearest neighbours that a pass keeps for each row.
inline constexpr int candidatesPerRow = 8;

/// Up to this many merges are sorted by counting: for 127, a bitonic network took a tenth of the whole link.
inline constexpr int countingSortMerges = 640;

}  // namespace coppice::cuda
