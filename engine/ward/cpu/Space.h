#pragma once

#include <span>

#include "ward/cpu/Kernels.h"

namespace coppice {

/// Two clusters that are each other's nearest. Their union takes the slot `into`.
struct Pair {
  std::int32_t into;
  std::int32_t from;
  float squared;
};

/// The live clusters of one set and Ward's squared distances between them. Leaf i starts in slot i.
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
