#include <array>

#include "ward/cpu/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ward/cpu/RewriteKernels.cpp"
#include <hwy/foreach_target.h>

#include "ward/cpu/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::kernels::HWY_NAMESPACE {

/// A band of clusters, one in each lane of two vectors.
constexpr std::int64_t bandWidth = 2 * lanes;

/// Follows the nearest of a band's clusters as their distances to one cluster after another go by.
class BandSearch {
public:
  HWY_INLINE void offer(Vector left, Vector right) {
    left_.offer(left, slot_);
    right_.offer(right, slot_);
    slot_ = hn::Add(slot_, hn::Set(d, 1));
  }

  HWY_INLINE void store(const Neighbours& neighbours, std::int64_t first) const {
    const hn::RebindToSigned<Floats> integers;
    hn::StoreU(left_.values, d, neighbours.squares + first);
    hn::StoreU(right_.values, d, neighbours.squares + first + lanes);
    hn::StoreU(hn::ConvertTo(integers, left_.slots), integers, neighbours.nearest + first);
    hn::StoreU(hn::ConvertTo(integers, right_.slots), integers, neighbours.nearest + first + lanes);
  }

  HWY_INLINE BandSearch() : slot_(hn::Zero(d)), left_{hn::Set(d, infinity), slot_}, right_(left_) {}

private:
  Vector slot_;
  Minima left_;
  Minima right_;
};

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
    BandSearch search;
    float* out = numbers + first;
    // By symmetry, the band's rows are written as columns.
    const auto write = [&, step = stride](Vector left, Vector right) HWY_ATTR {
      hn::StoreU(left, d, out);
      hn::StoreU(right, d, out + lanes);
      out += step;
      search.offer(left, right);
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
    search.store(neighbours, first);
  }
}

}  // namespace coppice::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::kernels {

HWY_EXPORT(uniteRows);
HWY_EXPORT(rewrite);

void uniteRows(const Matrix& matrix, std::span<const Pair> pairs, float* toUnions) {
  HWY_DYNAMIC_DISPATCH(uniteRows)(matrix, pairs, toUnions);
}

void rewrite(const Matrix& old, const Round& round, const Matrix& next, const Neighbours& neighbours, float* band) {
  HWY_DYNAMIC_DISPATCH(rewrite)(old, round, next, neighbours, band);
}

}  // namespace coppice::kernels
#endif
