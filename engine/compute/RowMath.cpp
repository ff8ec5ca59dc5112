#include "compute/RowMath.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/RowMath.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Without their sign, floats order as their bits do, with infinity and NaN on top.
template <typename Bits>
Bits largestBits(const std::byte* row, std::size_t count) {
  constexpr Bits signless = std::numeric_limits<Bits>::max();
  const hn::ScalableTag<Bits> d;
  auto tops = hn::Zero(d);
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    tops = hn::Max(tops, hn::And(hn::LoadU(d, reinterpret_cast<const Bits*>(row) + i), hn::Set(d, signless)));
  }
  Bits top = hn::GetLane(hn::MaxOfLanes(d, tops));
  for (; i < count; ++i) {
    Bits bits = 0;
    std::memcpy(&bits, row + i * sizeof(Bits), sizeof(Bits));
    top = std::max<Bits>(top, bits & signless);
  }
  return top;
}

double largestInRow(const SetView& set, std::int32_t row) {
  if (set.scalar == Scalar::Float64) return std::bit_cast<double>(largestBits<std::int64_t>(set.row(row), set.columns));
  if (set.scalar == Scalar::Float32) return std::bit_cast<float>(largestBits<std::int32_t>(set.row(row), set.columns));
  const auto bits = largestBits<std::int16_t>(set.row(row), set.columns);
  float largest = 0;
  SetView{&bits, set.scalar, 1, 1}.readRow(0, &largest);
  return largest;
}

template <typename Tag, typename Stored>
HWY_INLINE auto loadWide(Tag d, const Stored* numbers) {
  if constexpr (sizeof(Stored) == sizeof(float)) {
    return hn::LoadU(d, numbers);
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Stored, Tag>(), numbers));
  }
}

template <typename Stored>
float scaleNumbers(const std::byte* row, std::size_t count, float factor, float* out) {
  const hn::ScalableTag<float> d;
  const auto* stored = reinterpret_cast<const Stored*>(row);
  const auto scaleAt = [&](std::size_t place, auto squares) HWY_ATTR {
    const auto scaled = hn::Mul(loadWide(d, stored + place), hn::Set(d, factor));
    hn::StoreU(scaled, d, out + place);
    return hn::MulAdd(scaled, scaled, squares);
  };
  // Two sums, so that neither waits long for its last addition.
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::size_t i = 0;
  for (; i + 2 * hn::Lanes(d) <= count; i += 2 * hn::Lanes(d)) {
    even = scaleAt(i, even);
    odd = scaleAt(i + hn::Lanes(d), odd);
  }
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) even = scaleAt(i, even);
  float sum = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
  for (; i < count; ++i) {
    out[i] = hn::GetLane(loadWide(hn::CappedTag<float, 1>(), stored + i)) * factor;
    sum += out[i] * out[i];
  }
  return sum;
}

float scaleRow(const SetView& set, std::int32_t row, float factor, float* out) {
  if (set.scalar == Scalar::Float16) return scaleNumbers<hwy::float16_t>(set.row(row), set.columns, factor, out);
  if (set.scalar == Scalar::BFloat16) return scaleNumbers<hwy::bfloat16_t>(set.row(row), set.columns, factor, out);
  return scaleNumbers<float>(set.row(row), set.columns, factor, out);
}

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice {

HWY_EXPORT(largestInRow);
HWY_EXPORT(scaleRow);

double largestInRow(const SetView& set, std::int32_t row) {
  return HWY_DYNAMIC_DISPATCH(largestInRow)(set, row);
}

double lengthOfRow(const SetView& set, std::int32_t row) {
  if (set.scalar == Scalar::Float64) {
    const auto* numbers = reinterpret_cast<const double*>(set.row(row));
    return std::sqrt(std::transform_reduce(numbers, numbers + set.columns, numbers, 0.0));
  }
  constexpr std::int32_t stretch = 256;
  std::array<float, stretch> unused;
  double squares = 0;
  for (std::int32_t first = 0; first < set.columns; first += stretch) {
    const SetView part{set.row(row) + first * bytesOf(set.scalar), set.scalar, 1,
                       std::min(stretch, set.columns - first)};
    squares += scaleRow(part, 0, 1, unused.data());
  }
  return std::sqrt(squares);
}

float scaleRow(const SetView& set, std::int32_t row, float factor, float* out) {
  return HWY_DYNAMIC_DISPATCH(scaleRow)(set, row, factor, out);
}

void widenRow(const SetView& set, std::int32_t row, float* out) {
  if (set.scalar == Scalar::Float64) return set.readRow(row, out);
  scaleRow(set, row, 1, out);
}

}  // namespace coppice
#endif
