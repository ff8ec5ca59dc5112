#include "ward/cpu/Kernels.h"

#include <algorithm>
#include <array>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ward/cpu/Kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coppice::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, panelWidth / 2>;
using Vector = hn::Vec<Floats>;
constexpr Floats d;
constexpr std::int64_t lanes = hn::MaxLanes(d);

/// The least value seen in each lane, and where. Slots are below 2²⁴, so floats hold them exactly.
struct Minima {
  Vector values;
  Vector slots;

  HWY_INLINE void offer(Vector candidates, Vector candidateSlots) {
    const auto better = hn::Lt(candidates, values);
    values = hn::IfThenElse(better, candidates, values);
    slots = hn::IfThenElse(better, candidateSlots, slots);
  }

  [[nodiscard]] HWY_INLINE Nearest least() const {
    const Vector value = hn::MinOfLanes(d, values);
    const Vector tied = hn::IfThenElse(hn::Eq(values, value), slots, hn::Set(d, std::numeric_limits<float>::max()));
    return {static_cast<std::int32_t>(hn::GetLane(hn::MinOfLanes(d, tied))), hn::GetLane(value)};
  }
};

Nearest nearestInRow(const float* weights, const float* sizes, std::int64_t count, float size, float bound) {
  Minima minima{hn::Set(d, bound), hn::Set(d, -1)};
  Vector slots = hn::Iota(d, 0);
  for (std::int64_t j = 0; j < count; j += lanes) {
    minima.offer(hn::Div(hn::LoadU(d, weights + j), hn::Add(hn::LoadU(d, sizes + j), hn::Set(d, size))), slots);
    slots = hn::Add(slots, hn::Set(d, lanes));
  }
  return minima.least();
}

void mergeRows(float* into, const float* from, const float* sizes, std::int64_t count, float squared) {
  for (std::int64_t j = 0; j < count; j += lanes) {
    const Vector gain = hn::NegMulAdd(hn::LoadU(d, sizes + j), hn::Set(d, squared), hn::LoadU(d, from + j));
    hn::StoreU(hn::Add(hn::LoadU(d, into + j), gain), d, into + j);
  }
}

void weighDistances(const float* distances, std::int64_t count, float factor, float* weights) {
  std::int64_t j = 0;
  for (; j + lanes <= count; j += lanes) {
    const Vector distance = hn::ZeroIfNegative(hn::Mul(hn::LoadU(d, distances + j), hn::Set(d, factor)));
    hn::StoreU(hn::Mul(hn::Add(distance, distance), distance), d, weights + j);
  }
  for (; j < count; ++j) {
    const float distance = std::max(distances[j] * factor, 0.0F);
    weights[j] = 2 * distance * distance;
  }
}

constexpr std::int64_t tileRows = 4;
/// Sums for `tileRows` points against two vectors of points: as many as keep the multiply-add units busy.
using Tile = std::array<Vector, 2 * tileRows>;

template <bool Cosine>
HWY_INLINE Vector addTerm(Vector x, Vector y, Vector sum) {
  if constexpr (Cosine) return hn::MulAdd(x, y, sum);
  const Vector difference = hn::Sub(x, y);
  return hn::MulAdd(difference, difference, sum);
}

/// Dot products or summed squared differences. Long sums go in stretches, which keeps their rounding small.
template <bool Cosine>
HWY_INLINE Tile sumTile(const float* few, const float* many, std::int64_t columns) {
  constexpr std::int64_t stretch = 256;
  Tile totals;
  totals.fill(hn::Zero(d));
  for (std::int64_t start = 0; start < columns; start += stretch) {
    Tile sums;
#pragma GCC unroll 8
    for (Vector& sum : sums) sum = hn::Zero(d);
    const std::int64_t end = std::min(start + stretch, columns) * panelWidth;
    for (std::int64_t k = start * panelWidth; k < end; k += panelWidth) {
#pragma GCC unroll 8
      for (std::int64_t i = 0; i < 2 * tileRows; ++i) {
        sums[i] = addTerm<Cosine>(hn::Set(d, few[k + i / 2]), hn::LoadU(d, many + k + i % 2 * lanes), sums[i]);
      }
    }
#pragma GCC unroll 8
    for (std::int64_t i = 0; i < 2 * tileRows; ++i) totals[i] = hn::Add(totals[i], sums[i]);
  }
  return totals;
}

template <bool Cosine>
void weighBlock(const float* first, const float* second, std::int64_t columns, float* block, std::int64_t stride) {
  for (std::int64_t left = 0; left < panelWidth; left += 2 * lanes) {
    for (std::int64_t top = 0; top < panelWidth; top += tileRows) {
      const Tile sums = sumTile<Cosine>(first + top, second + left, columns);
#pragma GCC unroll 8
      for (std::int64_t i = 0; i < 2 * tileRows; ++i) {
        Vector squared = sums[i];
        if constexpr (Cosine) {
          const Vector distance = hn::Clamp(hn::Sub(hn::Set(d, 1), sums[i]), hn::Zero(d), hn::Set(d, 2));
          squared = hn::Mul(distance, distance);
        }
        hn::StoreU(hn::Add(squared, squared), d, block + (top + i / 2) * stride + left + i % 2 * lanes);
      }
    }
  }
}

void weighPanels(const float* first, const float* second, std::int64_t columns, bool cosine, float* block,
                 float* mirror, std::int64_t stride) {
  (cosine ? weighBlock<true> : weighBlock<false>)(first, second, columns, block, stride);
  if (mirror == block) return;
  for (std::int64_t i = 0; i < panelWidth; ++i) {
#pragma GCC unroll 8
    for (std::int64_t j = 0; j < panelWidth; ++j) mirror[i * stride + j] = block[j * stride + i];
  }
}

}  // namespace coppice::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::kernels {

HWY_EXPORT(nearestInRow);
HWY_EXPORT(mergeRows);
HWY_EXPORT(weighDistances);
HWY_EXPORT(weighPanels);

Nearest nearestInRow(const float* weights, const float* sizes, std::int64_t count, float size, float bound) {
  return HWY_DYNAMIC_DISPATCH(nearestInRow)(weights, sizes, count, size, bound);
}

void mergeRows(float* into, const float* from, const float* sizes, std::int64_t count, float squared) {
  HWY_DYNAMIC_DISPATCH(mergeRows)(into, from, sizes, count, squared);
}

void weighDistances(const float* distances, std::int64_t count, float factor, float* weights) {
  HWY_DYNAMIC_DISPATCH(weighDistances)(distances, count, factor, weights);
}

void weighPanels(const float* first, const float* second, std::int64_t columns, bool cosine, float* block,
                 float* mirror, std::int64_t stride) {
  HWY_DYNAMIC_DISPATCH(weighPanels)(first, second, columns, cosine, block, mirror, stride);
}

}  // namespace coppice::kernels
#endif
