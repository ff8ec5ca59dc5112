#pragma once

#include <vector>

#include "ward/cpu/Space.h"
#include "ward/cpu/Squares.h"

namespace coppice {

/// Euclidean clusters as centroids and sizes, in memory linear in the data: see "Centroids" in resources/docs/ward.md.
/// The live ones are packed at the front of the panels, so a slot's place there changes.
///
/// A coordinate is the sum of two floats: one alone would lose tight groups that lie far from the origin.
class CentroidSpace final : public Space {
public:
  CentroidSpace(PreparedRows points, const Progress& progress);

  [[nodiscard]] kernels::Nearest visit(std::int32_t slot, float bound) override;
  void search(std::span<const std::int32_t> slots, std::span<kernels::Nearest> nearest) override;
  void merge(std::span<const Pair> pairs) override;

private:
  [[nodiscard]] kernels::Centroids centroids() const;
  [[nodiscard]] float shareOf(std::int32_t slot) const { return 0.5F / static_cast<float>(sizes_[slot]); }
  [[nodiscard]] double coordinate(std::int32_t place, std::int32_t column) const;
  [[nodiscard]] kernels::Nearest exactlyNearest(std::int32_t slot, float bound) const;
  [[nodiscard]] kernels::Nearest confirm(std::int32_t slot, std::int32_t roughPlace) const;
  void remove(std::int32_t slot);

  const Progress& progress_;
  std::int32_t columns_;
  std::vector<float> high_;
  std::vector<float> low_;
  std::vector<float> shares_;
  std::vector<std::int32_t> slotAt_;
  std::vector<std::int32_t> placeOf_;
  std::vector<std::int32_t> sizes_;
};

}  // namespace coppice
