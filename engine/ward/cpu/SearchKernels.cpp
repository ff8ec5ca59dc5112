#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ward/cpu/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ward/cpu/SearchKernels.cpp"
#include <hwy/foreach_target.h>

#include "ward/cpu/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::kernels::HWY_NAMESPACE {

/// Squares rows one after another, and follows the largest distance.
class Squaring {
public:
  HWY_INLINE Squaring(std::int64_t count, float factor) : count_(count), factor_(factor), tops_(hn::Zero(bits)) {}

  HWY_INLINE Nearest square(const float* distances, std::int64_t diagonal, float* squares) {
    Minima minima{hn::Set(d, infinity), hn::Zero(d)};
    Vector slots = slotsFrom(0);
    std::int64_t j = 0;
    for (; j + lanes <= count_; j += lanes) {
      // A page ahead, where the processor itself does not look, and only as far as the second cache.
      __builtin_prefetch(distances + j + 1024, 0, 2);
      const Vector given = hn::LoadU(d, distances + j);
      tops_ = hn::Max(tops_, hn::BitCast(bits, hn::Abs(given)));
      const Vector distance = hn::Max(hn::Mul(given, hn::Set(d, factor_)), hn::Zero(d));
      const auto itself = hn::Eq(slots, hn::Set(d, static_cast<float>(diagonal)));
      const Vector squared = hn::IfThenElse(itself, hn::Set(d, infinity), hn::Mul(distance, distance));
      hn::StoreU(squared, d, squares + j);
      minima.offer(squared, slots);
      slots = hn::Add(slots, hn::Set(d, lanes));
    }
    Nearest nearest = minima.least();
    for (; j < count_; ++j) {
      top_ = std::max(top_, std::bit_cast<std::int32_t>(std::abs(distances[j])));
      const float distance = std::max(distances[j] * factor_, 0.0F);
      squares[j] = j == diagonal ? infinity : distance * distance;
      if (squares[j] < nearest.squared) nearest = {static_cast<std::int32_t>(j), squares[j]};
    }
    return nearest;
  }

  [[nodiscard]] HWY_INLINE float largest() const {
    const std::int32_t top = std::max(top_, hn::GetLane(hn::MaxOfLanes(bits, tops_)));
    return std::bit_cast<float>(std::min(top, std::bit_cast<std::int32_t>(infinity)));
  }

private:
  /// Compared as integers, NaN and infinity come out on top.
  static constexpr hn::RebindToSigned<Floats> bits{};

  std::int64_t count_;
  float factor_;
  std::int32_t top_ = 0;
  hn::Vec<hn::RebindToSigned<Floats>> tops_;
};

float squareRows(const Distances& given, std::int64_t first, std::int64_t last, const Matrix& squares,
                 const Neighbours& neighbours) {
  Squaring squaring(squares.count, given.factor);
  for (std::int64_t i = first; i < last; ++i) {
    const Nearest nearest = squaring.square(given.numbers + i * given.stride, i, squares.row(i));
    neighbours.nearest[i] = nearest.slot;
    neighbours.squares[i] = nearest.squared;
  }
  return squaring.largest();
}

/// Several rows at once, so that none waits for its own last comparison.
template <std::size_t Count>
HWY_INLINE void searchTogether(const Matrix& matrix, const std::int32_t* rows, const float* floors, Nearest* found) {
  std::array<Minima, Count> minima;
#pragma GCC unroll 4
  for (Minima& ofRow : minima) ofRow = {hn::Set(d, infinity), hn::Zero(d)};
  Vector slots = slotsFrom(0);
  for (std::int64_t j = 0; j < matrix.count; j += lanes) {
    const Vector floor = hn::LoadU(d, floors + j);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Count; ++i)
      minima[i].offer(hn::Max(hn::LoadU(d, matrix.row(rows[i]) + j), floor), slots);
    slots = hn::Add(slots, hn::Set(d, lanes));
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < Count; ++i) found[i] = minima[i].least();
}

void searchRows(const Matrix& matrix, std::span<const std::int32_t> rows, const float* floors, Nearest* found) {
  std::size_t i = 0;
  for (; i + 4 <= rows.size(); i += 4) searchTogether<4>(matrix, &rows[i], floors, found + i);
  for (; i < rows.size(); ++i) searchTogether<1>(matrix, &rows[i], floors, found + i);
}

}  // namespace coppice::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::kernels {

HWY_EXPORT(squareRows);
HWY_EXPORT(searchRows);

float squareRows(const Distances& given, std::int64_t first, std::int64_t last, const Matrix& squares,
                 const Neighbours& neighbours) {
  return HWY_DYNAMIC_DISPATCH(squareRows)(given, first, last, squares, neighbours);
}

void searchRows(const Matrix& matrix, std::span<const std::int32_t> rows, const float* floors, Nearest* found) {
  HWY_DYNAMIC_DISPATCH(searchRows)(matrix, rows, floors, found);
}

}  // namespace coppice::kernels
#endif
