#include "ward/Prepare.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "compute/Parallel.h"
#include "compute/RowMath.h"
#include "ward/CosineRows.h"
#include "ward/Zeros.h"

namespace coppice {
namespace {

/// Where the prepared rows go, and the loops that make them.
struct Output {
  float* numbers;
  std::int64_t stride;
  const Progress& progress;

  [[nodiscard]] float* row(std::int32_t index) const { return numbers + index * stride; }

  /// Only a set of many megabytes is shared among threads.
  template <typename Work>
  void forEachRow(const SetView& set, const Work& work) const {
    forEach(set.rows, (1 << 21) / std::max(set.columns, 1), [&](std::int32_t row) {
      progress.throwIfCancelled();
      work(row);
    });
  }

  template <typename Measure>
  [[nodiscard]] double largestOverRows(const SetView& set, const Measure& measure) const {
    std::atomic<double> largest = 0;
    forEachRow(set, [&](std::int32_t row) {
      const double value = measure(row);
      for (double seen = largest; seen < value && !largest.compare_exchange_weak(seen, value);) {
      }
    });
    return largest;
  }
};

const double* doublesOf(const SetView& set, std::int32_t row) {
  return reinterpret_cast<const double*>(set.row(row));
}

/// The power of two that brings `largest` near 1. Multiplying by it rounds nothing.
double shrinkFactor(double largest, Scalar scalar) {
  const int limit = scalar == Scalar::Float64 ? 1022 : 126;
  return largest == 0 ? 1 : std::ldexp(1.0, std::clamp(-std::ilogb(largest), -limit, limit));
}

template <typename Wide>
void normalizeDoubles(const double* numbers, std::int32_t count, Wide* out) {
  const double shrink = shrinkFactor(largestInRow({numbers, Scalar::Float64, 1, count}, 0), Scalar::Float64);
  double squares = 0;
  for (std::int32_t k = 0; k < count; ++k) squares += (numbers[k] * shrink) * (numbers[k] * shrink);
  const double length = squares > 0 ? std::sqrt(squares) : 1;
#pragma omp simd
  for (std::int32_t k = 0; k < count; ++k) out[k] = static_cast<Wide>(numbers[k] * shrink / length);
}

void normalizeRow(const SetView& set, std::int32_t row, float* out) {
  if (set.scalar == Scalar::Float64) return normalizeDoubles(doublesOf(set, row), set.columns, out);
  float squares = scaleRow(set, row, 1, out);
  if (squares < 1e-20F || squares > 1e20F) {
    squares = scaleRow(set, row, static_cast<float>(shrinkFactor(largestInRow(set, row), set.scalar)), out);
  }
  if (squares > 0) scaleRow({out, Scalar::Float32, 1, set.columns}, 0, 1 / std::sqrt(squares), out);
}

std::vector<double> wideRows(const SetView& set, bool normalize, const Output& out) {
  std::vector<double> wide = zeros<double>(static_cast<std::size_t>(set.rows) * set.columns, out.progress);
  out.forEachRow(set, [&](std::int32_t row) {
    double* numbers = wide.data() + std::int64_t{row} * set.columns;
    set.readRow(row, numbers);
    if (normalize) normalizeDoubles(numbers, set.columns, numbers);
  });
  return wide;
}

double writeScaled(const SetView& set, const Output& out) {
  const double largest = out.largestOverRows(set, [&](std::int32_t row) { return largestInRow(set, row); });
  const double shrink = shrinkFactor(largest, set.scalar);
  out.forEachRow(set, [&](std::int32_t row) {
    if (set.scalar == Scalar::Float64) {
      std::transform(doublesOf(set, row), doublesOf(set, row) + set.columns, out.row(row),
                     [&](double value) { return static_cast<float>(value * shrink); });
    } else {
      scaleRow(set, row, static_cast<float>(shrink), out.row(row));
    }
  });
  return 1 / shrink;
}

/// Narrows float64 points about the median of three of them, which one outlier cannot drag away from the rest.
double writeCentred(const SetView& set, const Output& out) {
  const double* first = doublesOf(set, 0);
  const double* middle = doublesOf(set, set.rows / 2);
  const double* last = doublesOf(set, set.rows - 1);
  // Halved, as the difference of two finite numbers can overflow.
  const auto halfOffset = [&](std::int32_t row, std::int32_t k) {
    const double centre = std::max(std::min(first[k], last[k]), std::min(std::max(first[k], last[k]), middle[k]));
    return doublesOf(set, row)[k] / 2 - centre / 2;
  };
  const double largest = out.largestOverRows(set, [&](std::int32_t row) {
    double top = 0;
    for (std::int32_t k = 0; k < set.columns; ++k) top = std::max(top, std::abs(halfOffset(row, k)));
    return top;
  });
  const double shrink = shrinkFactor(largest, Scalar::Float64);
  out.forEachRow(set, [&](std::int32_t row) {
    for (std::int32_t k = 0; k < set.columns; ++k) out.row(row)[k] = static_cast<float>(halfOffset(row, k) * shrink);
  });
  return 2 / shrink;
}

double writeDistances(const SetView& set, const Output& out) {
  const double unit = writeScaled(set, out);
  out.forEachRow(set, [&](std::int32_t row) {
    float* distances = out.row(row);
#pragma omp simd
    for (std::int32_t k = 0; k < set.columns; ++k) distances[k] = distances[k] > 0 ? distances[k] : 0;
    distances[row] = 0;
  });
  return unit;
}

double writeRows(const SetView& set, Metric metric, const Output& out) {
  if (metric == Metric::Cosine) {
    out.forEachRow(set, [&](std::int32_t row) { normalizeRow(set, row, out.row(row)); });
    return 1;
  }
  if (metric == Metric::Dot) {
    out.forEachRow(set, [&](std::int32_t row) { widenRow(set, row, out.row(row)); });
    return 1;
  }
  if (metric == Metric::Precomputed) return writeDistances(set, out);
  if (metric == Metric::Euclidean) {
    return set.scalar == Scalar::Float64 ? writeCentred(set, out) : writeScaled(set, out);
  }
  // These stay in float64 until centred: vectors that point nearly the same way differ in their last digits only.
  std::vector<double> points = wideRows(set, normalizesRows(metric), out);
  if (comparesRowsOfProducts(metric)) points = cosineRowPoints(points, set.rows, set.columns, out.progress);
  return writeCentred({points.data(), Scalar::Float64, set.rows, preparedColumns(set.rows, set.columns, metric)}, out);
}

}  // namespace

Geometry geometryOf(Metric metric) {
  if (isOneMinusProduct(metric)) return Geometry::Cosine;
  return metric == Metric::Precomputed ? Geometry::Matrix : Geometry::Euclidean;
}

std::int32_t preparedColumns(std::int32_t rows, std::int32_t columns, Metric metric) {
  return comparesRowsOfProducts(metric) ? std::min(rows, columns) : columns;
}

double prepare(const SetView& set, Metric metric, float* out, std::int64_t stride, const Progress& progress) {
  if (set.rows == 0) return 1;
  const Output output{out, stride, progress};
  const std::int32_t width = preparedColumns(set.rows, set.columns, metric);
  if (width < stride) {
    output.forEachRow(set,
                      [&](std::int32_t row) { std::fill(output.row(row) + width, output.row(row) + stride, 0.0F); });
  }
  return width == 0 ? 1 : writeRows(set, metric, output);
}

}  // namespace coppice
