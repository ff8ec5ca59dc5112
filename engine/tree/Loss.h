#pragma once

#include <vector>

#include "tree/Cut.h"

namespace coppice {

/// The share of a tree's summed squared heights that lies below each cut. For the Euclidean metrics that is the share
/// of variance that pooling loses.
class LossCurve {
public:
  LossCurve() = default;
  explicit LossCurve(const Linkage& tree);

  [[nodiscard]] double afterMerges(std::int32_t merges) const { return merges == 0 ? 0 : shares_[merges - 1]; }
  [[nodiscard]] double at(const Cut& cut) const { return afterMerges(cut.merges); }

private:
  std::vector<float> shares_;
};

}  // namespace coppice
