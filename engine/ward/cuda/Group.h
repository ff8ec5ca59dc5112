#pragma once

#include <span>

#include "ward/cuda/Batch.h"

namespace coppice::cuda {

/// Sets of one number type and one width that are linked by the same launches.
struct Group {
  Metric metric = Metric::Cosine;
  /// Largest first.
  std::span<const Member> members;
  /// Where they start in the card's copy of all members.
  std::int64_t first = 0;

  /// Whether it is linked from centroids. Such a group holds one set.
  [[nodiscard]] bool isMatrixFree(const Tuning& tuning) const;
  [[nodiscard]] std::size_t scratchBytes(const Tuning& tuning) const;

  /// Queues every step from the stored rows to the results. `all` describes the whole call.
  void link(const Batch& all, void* scratch, const Tuning& tuning, cudaStream_t stream, const Progress& progress) const;
};

}  // namespace coppice::cuda
