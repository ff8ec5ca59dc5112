#include <bit>
#include <utility>

#include "ward/cpu/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ward/cpu/RowKernels.cpp"
#include <hwy/foreach_target.h>

#include "ward/cpu/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::kernels::HWY_NAMESPACE {

Nearest nearestInRow(const float* weights, const float* sizes, std::int64_t count, float size, float bound) {
  Nearest best{-1, bound};
  for (std::int64_t start = 0; start < count; start += panelWidth) {
    // Few panels hold a new best, and finding that out takes no division.
    const Vector limit = hn::Set(d, best.squared);
    const Vector ownPart = hn::Mul(limit, hn::Set(d, size));
    auto closer = hn::FirstN(d, 0);
#pragma GCC unroll 8
    for (std::int64_t j = 0; j < panelWidth; j += lanes) {
      const Vector weightAtLimit = hn::MulAdd(hn::LoadU(d, sizes + start + j), limit, ownPart);
      closer = hn::Or(closer, hn::Lt(hn::LoadU(d, weights + start + j), weightAtLimit));
    }
    if (HWY_LIKELY(hn::AllFalse(d, closer))) continue;

    Minima minima{limit, hn::Set(d, static_cast<float>(best.slot))};
#pragma GCC unroll 8
    for (std::int64_t j = 0; j < panelWidth; j += lanes) {
      const Vector divisor = hn::Add(hn::LoadU(d, sizes + start + j), hn::Set(d, size));
      minima.offer(hn::Div(hn::LoadU(d, weights + start + j), divisor), slotsFrom(start + j));
    }
    best = minima.least();
  }
  return best;
}

void weighRow(float* row, const float* sizes, std::int64_t count, float size) {
#pragma GCC unroll 4
  for (std::int64_t j = 0; j < count; j += lanes) {
    hn::StoreU(hn::Mul(hn::LoadU(d, row + j), hn::Add(hn::LoadU(d, sizes + j), hn::Set(d, size))), d, row + j);
  }
}

void applyMerges(float* row, const Step* steps, std::int64_t count, float size) {
  // The latest sum stays in a register: a cluster that grows step after step would wait on its own store each time.
  std::int32_t held = steps->pair.into;
  float sum = row[held];
#pragma GCC unroll 4
  for (const Step* step = steps; step != steps + count; ++step) {
    const auto [into, from, squared] = step->pair;
    if (into != held) {
      row[std::exchange(held, into)] = sum;
      sum = row[into];
    }
    float gain = row[from] - size * squared;
    if (HWY_UNLIKELY(std::bit_cast<std::int32_t>(step->dither) != 0)) gain += (sum + gain) * step->dither;
    sum += gain;
  }
  row[held] = sum;
}

void mergeRows(float* into, const float* from, const float* sizes, std::int64_t count, Step step) {
#pragma GCC unroll 4
  for (std::int64_t j = 0; j < count; j += lanes) {
    const Vector gain = hn::NegMulAdd(hn::LoadU(d, sizes + j), hn::Set(d, step.pair.squared), hn::LoadU(d, from + j));
    const Vector own = hn::LoadU(d, into + j);
    hn::StoreU(hn::Add(own, hn::MulAdd(hn::Add(own, gain), hn::Set(d, step.dither), gain)), d, into + j);
  }
}

}  // namespace coppice::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::kernels {

HWY_EXPORT(nearestInRow);
HWY_EXPORT(weighRow);
HWY_EXPORT(applyMerges);
HWY_EXPORT(mergeRows);

Nearest nearestInRow(const float* weights, const float* sizes, std::int64_t count, float size, float bound) {
  return HWY_DYNAMIC_DISPATCH(nearestInRow)(weights, sizes, count, size, bound);
}

void weighRow(float* row, const float* sizes, std::int64_t count, float size) {
  HWY_DYNAMIC_DISPATCH(weighRow)(row, sizes, count, size);
}

void applyMerges(float* row, const Step* steps, std::int64_t count, float size) {
  HWY_DYNAMIC_DISPATCH(applyMerges)(row, steps, count, size);
}

void mergeRows(float* into, const float* from, const float* sizes, std::int64_t count, Step step) {
  HWY_DYNAMIC_DISPATCH(mergeRows)(into, from, sizes, count, step);
}

}  // namespace coppice::kernels
#endif
