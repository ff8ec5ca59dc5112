#include "ward/cpu/CentroidSpace.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "compute/Parallel.h"
#include "ward/Zeros.h"

namespace coppice {

using kernels::hidden;
using kernels::Nearest;
using kernels::panelIndex;
using kernels::panelWidth;

CentroidSpace::CentroidSpace(PreparedRows points, const Progress& progress)
    : progress_(progress),
      columns_(points.columns),
      high_(std::move(points.panels)),
      low_(zeros<float>(high_.size(), progress)),
      shares_(kernels::padded(points.rows), hidden),
      slotAt_(points.rows),
      sizes_(points.rows, 1) {
  std::fill_n(shares_.begin(), points.rows, shareOf(0));
  std::iota(slotAt_.begin(), slotAt_.end(), 0);
  placeOf_ = slotAt_;
}

kernels::Centroids CentroidSpace::centroids() const {
  return {high_.data(), low_.data(), shares_.data(), std::ssize(slotAt_), columns_};
}

double CentroidSpace::coordinate(std::int32_t place, std::int32_t column) const {
  const std::int64_t index = panelIndex(place, column, columns_);
  return static_cast<double>(high_[index]) + low_[index];
}

Nearest CentroidSpace::exactlyNearest(std::int32_t slot, float bound) const {
  progress_.throwIfCancelled();
  Nearest nearest = kernels::nearestCentroid(centroids(), placeOf_[slot], shareOf(slot), bound);
  if (nearest.slot >= 0) nearest.slot = slotAt_[nearest.slot];
  return nearest;
}

Nearest CentroidSpace::visit(std::int32_t slot, float bound) {
  shares_[placeOf_[slot]] = hidden;
  return exactlyNearest(slot, bound);
}

/// The fast search leaves out the low parts. It is repeated with them where the distance is so small, compared with
/// the centroid's length, that they could change the answer.
Nearest CentroidSpace::confirm(std::int32_t slot, std::int32_t roughPlace) const {
  double apart = 0;
  double length = 0;
  for (std::int32_t k = 0; k < columns_; ++k) {
    const double own = coordinate(placeOf_[slot], k);
    const double difference = own - coordinate(roughPlace, k);
    apart += difference * difference;
    length += own * own;
  }
  const double squared = apart / (shareOf(slot) + shares_[roughPlace]);
  const bool noLowParts = slotAt_.size() == placeOf_.size();
  if (noLowParts || squared * shareOf(slot) >= length * 0x1p-16) {
    return {slotAt_[roughPlace], static_cast<float>(squared)};
  }
  return exactlyNearest(slot, kernels::infinity);
}

void CentroidSpace::search(std::span<const std::int32_t> slots, std::span<Nearest> nearest) {
  forEach(kernels::padded(std::ssize(slots)) / panelWidth, 1, [&](std::int64_t panel) {
    const std::int64_t first = panel * panelWidth;
    const std::int64_t count = std::min(panelWidth, std::ssize(slots) - first);
    std::array<std::int32_t, panelWidth> places{};
    std::array<std::int32_t, panelWidth> rough{};
    for (std::int64_t i = 0; i < count; ++i) places[i] = placeOf_[slots[first + i]];
    kernels::roughlyNearestCentroids(centroids(), places.data(), rough.data(), progress_);
    for (std::int64_t i = 0; i < count; ++i) nearest[first + i] = confirm(slots[first + i], rough[i]);
  });
}

void CentroidSpace::merge(std::span<const Pair> pairs) {
  for (const Pair& pair : pairs) {
    progress_.throwIfCancelled();
    const std::int32_t place = placeOf_[pair.into];
    sizes_[pair.into] += sizes_[pair.from];
    const double pull = static_cast<double>(sizes_[pair.from]) / sizes_[pair.into];
    for (std::int32_t k = 0; k < columns_; ++k) {
      const double mean = coordinate(place, k) + (coordinate(placeOf_[pair.from], k) - coordinate(place, k)) * pull;
      const std::int64_t index = panelIndex(place, k, columns_);
      high_[index] = static_cast<float>(mean);
      low_[index] = static_cast<float>(mean - high_[index]);
    }
    shares_[place] = shareOf(pair.into);
    remove(pair.from);
  }
}

/// The last centroid fills the gap.
void CentroidSpace::remove(std::int32_t slot) {
  const std::int32_t gap = placeOf_[slot];
  const std::int64_t last = std::ssize(slotAt_) - 1;
  for (std::int32_t k = 0; k < columns_; ++k) {
    high_[panelIndex(gap, k, columns_)] = high_[panelIndex(last, k, columns_)];
    low_[panelIndex(gap, k, columns_)] = low_[panelIndex(last, k, columns_)];
  }
  shares_[gap] = shares_[last];
  shares_[last] = hidden;
  slotAt_[gap] = slotAt_[last];
  placeOf_[slotAt_[gap]] = gap;
  slotAt_.pop_back();
}

}  // namespace coppice
