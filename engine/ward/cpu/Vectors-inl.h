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

}  // namespace coppice::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
