#pragma once

#include <bit>
#include <span>
#include <vector>

#include "ward/cpu/Kernels.h"

namespace coppice {

/// Finds the pairs that merge in one round of rewriting: first the clusters that are each other's nearest, and then
/// those that become so once the first are taken. See "More pairs in a round" in resources/docs/ward.md.
class Pairing {
public:
  explicit Pairing(std::int32_t rows);

  /// Makes the diagonal and the padding infinite, and finds each cluster's nearest.
  void searchAll(const kernels::Matrix& matrix);

  /// Where a kernel that finds each cluster's nearest on its way leaves them, in place of `searchAll`.
  [[nodiscard]] kernels::Neighbours neighbours() { return {nearest_.data(), squares_.data()}; }

  /// Starts a round of `count` clusters, and returns how many pairs are each other's nearest from the start.
  [[nodiscard]] std::int64_t startRound(std::int32_t count);

  /// Finds the rest of the round's pairs and returns them all. Each union's row replaces one of its halves' in
  /// `matrix`.
  [[nodiscard]] std::span<const kernels::Pair> uniteAllPairs(const kernels::Matrix& matrix);

  /// 1 for a cluster in one of the round's pairs, and otherwise 0.
  [[nodiscard]] std::int32_t timesTaken(std::int32_t cluster) const {
    // A floor is 0 or infinity, which has this bit. That is quicker to read than floats are to compare.
    return std::bit_cast<std::int32_t>(floors_[cluster]) >> 30;
  }

private:
  void clearRound(std::int32_t count);
  void take(const kernels::Matrix& matrix, std::span<const kernels::Pair> pairs);
  [[nodiscard]] std::span<const std::int32_t> thoseWhoseNearestIsTaken(std::int32_t count);
  void pairAnew(const kernels::Matrix& matrix, std::span<const std::int32_t> seekers);

  /// A place past the padding. It is the nearest of every cluster that is taken or must wait for the next round.
  std::int32_t nobody_;
  std::vector<std::int32_t> nearest_;
  std::vector<float> squares_;
  /// Each cluster's least squared distance to one of the round's unions.
  std::vector<float> toUnions_;
  /// Infinite for the clusters that are taken and for the padding, which hides them from searches, and otherwise 0.
  std::vector<float> floors_;
  /// Room for the clusters that a step works on, and for what their searches find.
  std::vector<std::int32_t> listed_;
  std::vector<kernels::Nearest> found_;
  std::vector<kernels::Pair> pairs_;
  std::int64_t pairCount_ = 0;
};

}  // namespace coppice
