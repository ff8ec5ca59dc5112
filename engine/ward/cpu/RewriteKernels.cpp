#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ward/cpu/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ward/cpu/RewriteKernels.cpp"
#include <hwy/foreach_target.h>

#include "ward/cpu/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::kernels::HWY_NAMESPACE {

/// A band of clusters, one in each lane of two vectors.
constexpr std::int64_t bandWidth = 2 * lanes;

/// Squares order as their bits do, and a processor has more units that compare integers than floats.
constexpr hn::RebindToSigned<Floats> integers;
using Integers = hn::Vec<decltype(integers)>;

HWY_INLINE Integers infiniteBits() {
  return hn::BitCast(integers, hn::Set(d, infinity));
}

/// The bits of the least square seen in each lane, and the slot where it was first seen.
struct LeastSquares {
  Integers bits;
  Integers slots;

  HWY_INLINE static LeastSquares none() { return {infiniteBits(), hn::Zero(integers)}; }

  HWY_INLINE void offer(Integers candidates, Integers candidateSlots) {
    slots = hn::IfThenElse(hn::Lt(candidates, bits), candidateSlots, slots);
    bits = hn::Min(candidates, bits);
  }

  /// For lanes that each followed a cluster of their own.
  HWY_INLINE void storeEach(const Neighbours& neighbours, std::int64_t first) const {
    hn::StoreU(hn::BitCast(d, bits), d, neighbours.squares + first);
    hn::StoreU(slots, integers, neighbours.nearest + first);
  }

  /// For lanes that shared the row of one cluster.
  [[nodiscard]] HWY_INLINE Nearest least() const {
    const Integers least = hn::MinOfLanes(integers, bits);
    const Integers tied = hn::IfThenElse(hn::Eq(bits, least), slots, hn::Set(integers, INT32_MAX));
    return {hn::GetLane(hn::MinOfLanes(integers, tied)), hn::GetLane(hn::BitCast(d, least))};
  }
};

HWY_INLINE Integers loadBits(const float* squares) {
  return hn::BitCast(integers, hn::LoadU(d, squares));
}

SquaredRow squareRow(const float* distances, std::int32_t count, std::int32_t diagonal, float factor, float* squares) {
  // Compared as integers, NaN and infinity come out on top.
  Integers tops = hn::Zero(integers);
  auto search = LeastSquares::none();
  Integers slots = hn::ConvertTo(integers, slotsFrom(0));
  std::int32_t j = 0;
  for (; j + lanes <= count; j += lanes) {
    __builtin_prefetch(distances + j + 512);  // The processor itself stops at the end of each page.
    const Vector given = hn::LoadU(d, distances + j);
    tops = hn::Max(tops, hn::BitCast(integers, hn::Abs(given)));
    const Vector distance = hn::Max(hn::Mul(given, hn::Set(d, factor)), hn::Zero(d));
    const Integers squared = hn::IfThenElse(hn::Eq(slots, hn::Set(integers, diagonal)), infiniteBits(),
                                            hn::BitCast(integers, hn::Mul(distance, distance)));
    hn::StoreU(hn::BitCast(d, squared), d, squares + j);
    search.offer(squared, slots);
    slots = hn::Add(slots, hn::Set(integers, lanes));
  }
  std::int32_t top = hn::GetLane(hn::MaxOfLanes(integers, tops));
  Nearest nearest = search.least();
  for (; j < count; ++j) {
    top = std::max(top, std::bit_cast<std::int32_t>(std::abs(distances[j])));
    const float distance = std::max(distances[j] * factor, 0.0F);
    squares[j] = j == diagonal ? infinity : distance * distance;
    if (squares[j] < nearest.squared) nearest = {j, squares[j]};
  }
  return {std::bit_cast<float>(std::min(top, std::bit_cast<std::int32_t>(infinity))), nearest};
}

template <std::size_t Count>
HWY_INLINE void searchTogether(const Matrix& matrix, const std::int32_t* rows, const float* floors, Nearest* found) {
  std::array<LeastSquares, Count> searches;
#pragma GCC unroll 4
  for (LeastSquares& search : searches) search = LeastSquares::none();
  Integers slots = hn::ConvertTo(integers, slotsFrom(0));
  for (std::int64_t j = 0; j < matrix.count; j += lanes) {
    const Integers floor = loadBits(floors + j);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Count; ++i) searches[i].offer(hn::Max(loadBits(matrix.row(rows[i]) + j), floor), slots);
    slots = hn::Add(slots, hn::Set(integers, lanes));
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < Count; ++i) found[i] = searches[i].least();
}

void searchRows(const Matrix& matrix, std::span<const std::int32_t> rows, const float* floors, Nearest* found) {
  std::size_t i = 0;
  for (; i + 4 <= rows.size(); i += 4) searchTogether<4>(matrix, &rows[i], floors, found + i);
  for (; i < rows.size(); ++i) searchTogether<1>(matrix, &rows[i], floors, found + i);
}

/// "The update" of resources/docs/ward.md, for one pair.
struct Union {
  Vector firstSize;
  Vector secondSize;
  Vector squared;

  HWY_INLINE Union(const Pair& pair, const float* sizes)
      : firstSize(hn::Set(d, sizes[pair.into])),
        secondSize(hn::Set(d, sizes[pair.from])),
        squared(hn::Set(d, pair.squared)) {}

  /// The squared distances to clusters of `sizes`, from theirs to the two halves.
  [[nodiscard]] HWY_INLINE Vector from(const float* toFirst, const float* toSecond, Vector sizes) const {
    const Vector withFirst = hn::Add(firstSize, sizes);
    const Vector rest = hn::MulSub(hn::Add(secondSize, sizes), hn::LoadU(d, toSecond), hn::Mul(sizes, squared));
    return hn::Div(hn::MulAdd(withFirst, hn::LoadU(d, toFirst), rest), hn::Add(withFirst, secondSize));
  }
};

void uniteRows(const Matrix& matrix, std::span<const Pair> pairs, float* toUnions) {
  const float* sizes = matrix.sizes;
  for (const Pair& pair : pairs) {
    const Union both(pair, sizes);
    float* into = matrix.row(pair.into);
    const float* from = matrix.row(pair.from);
    for (std::int64_t j = 0, count = matrix.count; j < count; j += lanes) {
      const Vector squares = both.from(into + j, from + j, hn::LoadU(d, sizes + j));
      hn::StoreU(squares, d, into + j);
      hn::StoreU(hn::Min(squares, hn::LoadU(d, toUnions + j)), d, toUnions + j);
    }
  }
}

/// Lays the rows of the new clusters from `first` on side by side, so that joining columns is vector work too. Each
/// half of the band has memory of its own, so that it is written in whole cache lines.
void gatherBand(const Matrix& old, const Round& round, std::int64_t first, float* band) {
  for (std::int64_t start = first; start < first + bandWidth; start += lanes) {
    std::array<const float*, lanes> rows{};
#pragma GCC unroll 16
    for (std::int64_t i = 0; i < lanes; ++i) rows[i] = old.row(round.sources[start + i]);
    transpose(rows.data(), old.count, band + (start - first) * old.stride, lanes);
  }
}

void rewrite(const Matrix& old, const Round& round, const Matrix& next, const Neighbours& neighbours, float* band) {
  // Copies, since a vector store may alias anything and would have these read again after each.
  const auto [pairs, pairCount, sources] = round;
  const auto [numbers, stride, count, sizes] = next;
  const std::int64_t half = lanes * old.stride;
  for (std::int64_t first = 0; first < count; first += bandWidth) {
    gatherBand(old, round, first, band);
    auto leftSearch = LeastSquares::none();
    auto rightSearch = LeastSquares::none();
    Integers slot = hn::Zero(integers);
    float* out = numbers + first;
    // By symmetry, the band's rows are written as columns.
    const auto write = [&, step = stride](Vector left, Vector right) HWY_ATTR {
      hn::StoreU(left, d, out);
      hn::StoreU(right, d, out + lanes);
      out += step;
      leftSearch.offer(hn::BitCast(integers, left), slot);
      rightSearch.offer(hn::BitCast(integers, right), slot);
      slot = hn::Add(slot, hn::Set(integers, 1));
    };
    const Vector leftSizes = hn::LoadU(d, sizes + first);
    const Vector rightSizes = hn::LoadU(d, sizes + first + lanes);
    for (std::int64_t j = 0; j < pairCount; ++j) {
      const Union both(pairs[j], old.sizes);
      const float* into = band + pairs[j].into * lanes;
      const float* from = band + pairs[j].from * lanes;
      write(both.from(into, from, leftSizes), both.from(into + half, from + half, rightSizes));
    }
#pragma GCC unroll 4
    for (std::int64_t j = pairCount; j < count; ++j) {
      const float* column = band + sources[j] * lanes;
      write(hn::LoadU(d, column), hn::LoadU(d, column + half));
    }
    leftSearch.storeEach(neighbours, first);
    rightSearch.storeEach(neighbours, first + lanes);
  }
}

}  // namespace coppice::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::kernels {

HWY_EXPORT(squareRow);
HWY_EXPORT(searchRows);
HWY_EXPORT(uniteRows);
HWY_EXPORT(rewrite);

SquaredRow squareRow(const float* distances, std::int32_t count, std::int32_t diagonal, float factor, float* squares) {
  return HWY_DYNAMIC_DISPATCH(squareRow)(distances, count, diagonal, factor, squares);
}

void searchRows(const Matrix& matrix, std::span<const std::int32_t> rows, const float* floors,
                Nearest* found) {
  HWY_DYNAMIC_DISPATCH(searchRows)(matrix, rows, floors, found);
}

void uniteRows(const Matrix& matrix, std::span<const Pair> pairs, float* toUnions) {
  HWY_DYNAMIC_DISPATCH(uniteRows)(matrix, pairs, toUnions);
}

void rewrite(const Matrix& old, const Round& round, const Matrix& next, const Neighbours& neighbours, float* band) {
  HWY_DYNAMIC_DISPATCH(rewrite)(old, round, next, neighbours, band);
}

}  // namespace coppice::kernels
#endif
