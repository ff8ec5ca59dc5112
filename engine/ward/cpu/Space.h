#pragma once

#include <span>

#include "ward/cpu/Kernels.h"

namespace coppice {

using kernels::Pair;

/// The live clusters of one set and Ward's squared distances between them. Each has a slot.
class Space {
public:
  virtual ~Space() = default;

  /// Hides a cluster from all searches until it is merged, and finds its nearest one below `bound`.
  [[nodiscard]] virtual kernels::Nearest visit(std::int32_t slot, float bound) = 0;

  /// Finds the nearest other cluster of each of `slots`, on every thread at hand. Nothing is hidden.
  virtual void search(std::span<const std::int32_t> slots, std::span<kernels::Nearest> nearest) = 0;

  /// Merges pairs that share no cluster.
  virtual void merge(std::span<const Pair> pairs) = 0;
};

}  // namespace coppice
