#include <algorithm>
#include <array>
#include <vector>

#include "ward/cpu/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ward/cpu/PointKernels.cpp"
#include <hwy/foreach_target.h>

#include "ward/cpu/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::kernels::HWY_NAMESPACE {

/// Sums for `Rows` points against `Vectors` vectors of points.
template <std::int64_t Rows, std::int64_t Vectors>
using Tile = std::array<Vector, Rows * Vectors>;

/// Eight sums just keep the multiply-add units busy. Twelve, as many as AVX2 has registers for, are 8% faster there.
constexpr std::int64_t tileRows = 4;
constexpr std::int64_t tallTileRows = 6;
constexpr std::int64_t narrowTileRows = std::min<std::int64_t>(lanes, 8);

template <bool Cosine>
HWY_INLINE Vector addTerm(Vector x, Vector y, Vector sum) {
  if constexpr (Cosine) return hn::MulAdd(x, y, sum);
  const Vector difference = hn::Sub(x, y);
  return hn::MulAdd(difference, difference, sum);
}

template <bool Cosine, std::int64_t Rows, std::int64_t Vectors = 2>
HWY_INLINE Tile<Rows, Vectors> sumStretch(const float* few, const float* many, std::int64_t first, std::int64_t last) {
  Tile<Rows, Vectors> sums;
#pragma GCC unroll 12
  for (Vector& sum : sums) sum = hn::Zero(d);
  for (std::int64_t k = first * panelWidth; k < last * panelWidth; k += panelWidth) {
#pragma GCC unroll 12
    for (std::int64_t i = 0; i < Rows * Vectors; ++i) {
      sums[i] =
          addTerm<Cosine>(hn::Set(d, few[k + i / Vectors]), hn::LoadU(d, many + k + i % Vectors * lanes), sums[i]);
    }
  }
  return sums;
}

/// Dot products or summed squared differences. Long sums go in stretches, which keeps their rounding small.
template <bool Cosine, std::int64_t Rows, std::int64_t Vectors = 2>
HWY_INLINE Tile<Rows, Vectors> sumTile(const float* few, const float* many, std::int64_t columns) {
  constexpr std::int64_t stretch = 256;
  Tile<Rows, Vectors> totals = sumStretch<Cosine, Rows, Vectors>(few, many, 0, std::min(stretch, columns));
  for (std::int64_t start = stretch; start < columns; start += stretch) {
    const Tile<Rows, Vectors> sums =
        sumStretch<Cosine, Rows, Vectors>(few, many, start, std::min(start + stretch, columns));
#pragma GCC unroll 12
    for (std::int64_t i = 0; i < Rows * Vectors; ++i) totals[i] = hn::Add(totals[i], sums[i]);
  }
  return totals;
}

template <bool Cosine, std::int64_t Rows, std::int64_t Vectors = 2>
HWY_INLINE void squareTile(const float* few, const float* many, std::int64_t columns, float* out, std::int64_t stride) {
  const Tile<Rows, Vectors> sums = sumTile<Cosine, Rows, Vectors>(few, many, columns);
#pragma GCC unroll 12
  for (std::int64_t i = 0; i < Rows * Vectors; ++i) {
    Vector squared = sums[i];
    if constexpr (Cosine) {
      const Vector distance = hn::Clamp(hn::Sub(hn::Set(d, 1), sums[i]), hn::Zero(d), hn::Set(d, 2));
      squared = hn::Mul(distance, distance);
    }
    hn::StoreU(squared, d, out + i / Vectors * stride + i % Vectors * lanes);
  }
}

template <bool Cosine>
void squareBlock(const float* first, std::int64_t points, const float* second, std::int64_t columns, float* block,
                 std::int64_t stride) {
  for (std::int64_t left = 0; left < panelWidth; left += 2 * lanes) {
    // Against itself, a panel needs only the vectors that reach the diagonal. Narrow tiles give the last of those.
    const std::int64_t bottom = first == second ? std::min(points, left + lanes) : points;
    std::int64_t top = 0;
    // Tall tiles go in twos, so that the short ones still end where the panel does. They leave no register for the
    // difference that a Euclidean distance needs.
    const std::int64_t tallRows = Cosine ? bottom - bottom % (2 * tallTileRows) : 0;
    for (; top < tallRows; top += tallTileRows) {
      squareTile<Cosine, tallTileRows>(first + top, second + left, columns, block + top * stride + left, stride);
    }
    for (; top < bottom; top += tileRows) {
      squareTile<Cosine, tileRows>(first + top, second + left, columns, block + top * stride + left, stride);
    }
    const std::int64_t right = left + lanes;
    for (top = right; first == second && top < std::min(points, right + lanes); top += narrowTileRows) {
      squareTile<Cosine, narrowTileRows, 1>(first + top, second + right, columns, block + top * stride + right, stride);
    }
  }
}

/// Turns `height` rows of `count` numbers, a multiple of 4, into columns.
HWY_INLINE void transposePanel(const float* in, std::int64_t inStride, std::int64_t height, std::int64_t count,
                               float* out, std::int64_t outStride) {
  for (std::int64_t first = 0; first < height; first += lanes) {
    std::array<const float*, lanes> rows{};
#pragma GCC unroll 16
    for (std::int64_t i = 0; i < lanes; ++i) rows[i] = in + (first + i) * inStride;
    transpose(rows.data(), count, out + first, outStride);
  }
}

void fillPanel(const float* rows, std::int64_t columns, float* panel) {
  const std::int64_t whole = columns / 4 * 4;
  transposePanel(rows, columns, panelWidth, whole, panel, panelWidth);
  for (std::int64_t k = whole; k < columns; ++k) {
    for (std::int64_t i = 0; i < panelWidth; ++i) panel[k * panelWidth + i] = rows[i * columns + k];
  }
}

void squarePanels(const float* first, std::int64_t points, const float* second, std::int64_t columns, bool cosine,
                  float* block, float* mirror, std::int64_t stride) {
  (cosine ? squareBlock<true> : squareBlock<false>)(first, points, second, columns, block, stride);
  if (mirror != block) return transposePanel(block, stride, panelWidth, panelWidth, mirror, stride);
  for (std::int64_t next = lanes; next < panelWidth; next += lanes) {
    transposePanel(block + next, stride, next, lanes, block + next * stride, stride);
  }
}

Nearest nearestCentroid(const Centroids& all, std::int32_t place, float share, float bound) {
  const float* high = all.high + panelIndex(place, 0, all.columns);
  const float* low = all.low + panelIndex(place, 0, all.columns);
  Minima minima{hn::Set(d, bound), hn::Set(d, -1)};
  // Nothing is nearer than 0, which makes quick work of duplicates.
  for (std::int64_t j = 0; j < all.count && hn::AllFalse(d, hn::Eq(minima.values, hn::Zero(d))); j += lanes) {
    const std::int64_t start = panelIndex(j, 0, all.columns);
    Vector sum = hn::Zero(d);
    for (std::int64_t k = 0; k < all.columns * panelWidth; k += panelWidth) {
      const Vector difference = hn::Add(hn::Sub(hn::LoadU(d, all.high + start + k), hn::Set(d, high[k])),
                                        hn::Sub(hn::LoadU(d, all.low + start + k), hn::Set(d, low[k])));
      sum = hn::MulAdd(difference, difference, sum);
    }
    const Vector slots = slotsFrom(j);
    const Vector squared = hn::Div(sum, hn::Add(hn::LoadU(d, all.shares + j), hn::Set(d, share)));
    minima.offer(hn::IfThenElse(hn::Eq(slots, hn::Set(d, static_cast<float>(place))), hn::Set(d, infinity), squared),
                 slots);
  }
  return minima.least();
}

/// Centroids that search together, one in each lane.
struct Seekers {
  std::vector<float> panel;
  std::array<float, panelWidth> places{};
  std::array<float, panelWidth> shares{};
  std::array<Minima, panelWidth / lanes> minima;

  Seekers(const Centroids& all, const std::int32_t* chosen) : panel(all.columns * panelWidth) {
    for (std::int64_t i = 0; i < panelWidth; ++i) {
      for (std::int64_t k = 0; k < all.columns; ++k) {
        panel[k * panelWidth + i] = all.high[panelIndex(chosen[i], k, all.columns)];
      }
      places[i] = static_cast<float>(chosen[i]);
      shares[i] = all.shares[chosen[i]];
    }
    for (Minima& best : minima) best = {hn::Set(d, infinity), hn::Set(d, -1)};
  }

  /// Offers `tileRows` centroids from `first` on to two vectors of seekers from `left` on.
  HWY_INLINE void offer(const Centroids& all, std::int64_t first, std::int64_t left) {
    const auto sums = sumTile<false, tileRows>(all.high + panelIndex(first, 0, all.columns), &panel[left], all.columns);
#pragma GCC unroll 8
    for (std::int64_t i = 0; i < 2 * tileRows; ++i) {
      const std::int64_t lane = left + i % 2 * lanes;
      const std::int64_t other = first + i / 2;
      const Vector divisor = hn::Add(hn::LoadU(d, &shares[lane]), hn::Set(d, all.shares[other]));
      Minima& best = minima[lane / lanes];
      if (HWY_LIKELY(hn::AllFalse(d, hn::Lt(sums[i], hn::Mul(best.values, divisor))))) continue;
      const Vector place = hn::Set(d, static_cast<float>(other));
      const auto itself = hn::Eq(hn::LoadU(d, &places[lane]), place);
      best.offer(hn::IfThenElse(itself, hn::Set(d, infinity), hn::Div(sums[i], divisor)), place);
    }
  }
};

void roughlyNearestCentroids(const Centroids& all, const std::int32_t* places, std::int32_t* nearest,
                             const Progress& progress) {
  Seekers seekers(all, places);
  for (std::int64_t first = 0; first < all.count; first += tileRows) {
    if (first % 256 == 0) progress.throwIfCancelled();
    for (std::int64_t left = 0; left < panelWidth; left += 2 * lanes) seekers.offer(all, first, left);
  }
  const hn::RebindToSigned<Floats> integers;
  for (std::int64_t lane = 0; lane < panelWidth; lane += lanes) {
    hn::StoreU(hn::ConvertTo(integers, seekers.minima[lane / lanes].slots), integers, nearest + lane);
  }
}

}  // namespace coppice::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice::kernels {

HWY_EXPORT(fillPanel);
HWY_EXPORT(squarePanels);
HWY_EXPORT(nearestCentroid);
HWY_EXPORT(roughlyNearestCentroids);

void fillPanel(const float* rows, std::int64_t columns, float* panel) {
  HWY_DYNAMIC_DISPATCH(fillPanel)(rows, columns, panel);
}

void squarePanels(const float* first, std::int64_t points, const float* second, std::int64_t columns, bool cosine,
                  float* block, float* mirror, std::int64_t stride) {
  HWY_DYNAMIC_DISPATCH(squarePanels)(first, points, second, columns, cosine, block, mirror, stride);
}

Nearest nearestCentroid(const Centroids& all, std::int32_t place, float share, float bound) {
  return HWY_DYNAMIC_DISPATCH(nearestCentroid)(all, place, share, bound);
}

void roughlyNearestCentroids(const Centroids& all, const std::int32_t* places, std::int32_t* nearest,
                             const Progress& progress) {
  HWY_DYNAMIC_DISPATCH(roughlyNearestCentroids)(all, places, nearest, progress);
}

}  // namespace coppice::kernels
#endif
