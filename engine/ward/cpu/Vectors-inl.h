// What the kernels share. Highway includes this once for each instruction set.
#if defined(COPPICE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef COPPICE_VECTORS_INL_H
#undef COPPICE_VECTORS_INL_H
#else
#define COPPICE_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <array>

#include "ward/cpu/Kernels.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, panelWidth / 2>;
using Vector = hn::Vec<Floats>;
constexpr Floats d;
constexpr std::int64_t lanes = hn::MaxLanes(d);

/// `hn::Iota` is a scalar loop in Highway 1.0, and took a third of a small set's search.
HWY_INLINE Vector slotsFrom(std::int64_t first) {
  static constexpr std::array<float, panelWidth / 2> steps{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return hn::Add(hn::LoadU(d, steps.data()), hn::Set(d, static_cast<float>(first)));
}

/// The least value seen in each lane, and where. Slots are below 2²⁴, so floats hold them exactly.
struct Minima {
  Vector values;
  Vector slots;

  HWY_INLINE void offer(Vector candidates, Vector candidateSlots) {
    const auto better = hn::Lt(candidates, values);
    slots = hn::IfThenElse(better, candidateSlots, slots);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
    values = hn::Min(candidates, values);  // Gives the second for a NaN, in a quarter of the time.
#else
    values = hn::IfThenElse(better, candidates, values);
#endif
  }

  [[nodiscard]] HWY_INLINE Nearest least() const {
    const Vector value = hn::MinOfLanes(d, values);
    const Vector tied = hn::IfThenElse(hn::Eq(values, value), slots, hn::Set(d, infinity));
    return {static_cast<std::int32_t>(hn::GetLane(hn::MinOfLanes(d, tied))), hn::GetLane(value)};
  }
};

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void transpose(const float* const* rows, std::int64_t count, float* out, std::int64_t stride) {
  for (std::int64_t j = 0; j < count; ++j) out[j * stride] = rows[0][j];
}
#else
/// Four numbers from every fourth row.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> loadFours(Tag tag, const float* const* rows, std::int64_t column) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, rows[0] + column);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, loadFours(half, rows + hn::MaxLanes(half), column), loadFours(half, rows, column));
  }
}

/// Writes each column of `lanes` rows as one vector, `stride` apart. `count` is rounded up to a multiple of 4.
HWY_INLINE void transpose(const float* const* rows, std::int64_t count, float* out, std::int64_t stride) {
  const hn::Repartition<double, Floats> twos;
  for (std::int64_t j = 0; j < count; j += 4) {
    const auto interleave = [&](std::int64_t row, bool upper) HWY_ATTR {
      const Vector even = loadFours(d, rows + row, j);
      const Vector odd = loadFours(d, rows + row + 1, j);
      return hn::BitCast(twos, upper ? hn::InterleaveUpper(d, even, odd) : hn::InterleaveLower(d, even, odd));
    };
    const std::array mixed{interleave(0, false), interleave(2, false), interleave(0, true), interleave(2, true)};
#pragma GCC unroll 2
    for (std::int64_t i = 0; i < 4; i += 2) {
      float* column = out + (j + i) * stride;
      hn::StoreU(hn::BitCast(d, hn::InterleaveLower(twos, mixed[i], mixed[i + 1])), d, column);
      hn::StoreU(hn::BitCast(d, hn::InterleaveUpper(twos, mixed[i], mixed[i + 1])), d, column + stride);
    }
  }
}
#endif

}  // namespace coppice::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
