#pragma once

#include <algorithm>

#include "io/Source.h"

namespace coppice {

/// Counts sets into one batch until it is full.
class BatchBudget {
public:
  /// Enough to fill a GPU for a few milliseconds; three batches are in memory at a time.
  static constexpr double mostBytes = 32 << 20;

  BatchBudget(const Source& source, double bytes) : source_(source), left_(bytes) {}

  /// Whether the set still fits. It is counted either way.
  bool operator()(SetIndex set) {
    // Narrow or tiny sets take more memory as trees, labels and text than as vectors.
    constexpr double leastRowBytes = 128;
    constexpr double setBytes = 1024;
    const auto rowBytes = static_cast<double>(source_.dimensions() * bytesOf(source_.storedType().scalar()));
    left_ -= setBytes + static_cast<double>(source_.rows(set)) * std::max(rowBytes, leastRowBytes);
    return left_ >= 0;
  }

private:
  const Source& source_;
  double left_;
};

}  // namespace coppice
