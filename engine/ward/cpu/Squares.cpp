#include "ward/cpu/Squares.h"

#include <algorithm>
#include <cmath>

#include "compute/Parallel.h"
#include "ward/Prepare.h"
#include "ward/Zeros.h"
#include "ward/cpu/Kernels.h"
#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

using kernels::padded;
using kernels::panelWidth;

std::int64_t spareRows(std::int32_t rows) {
  return rows <= tuning::rowsForRewriting ? padded(rows) + panelWidth : 0;
}

Squares allocate(std::int32_t rows, Pages& pages) {
  const std::int64_t stride = strideFor(rows);
  float* numbers = pages.floats((padded(rows) + spareRows(rows)) * stride);
  return {numbers, rows, stride, 1, spareRows(rows) > 0 ? numbers + padded(rows) * stride : nullptr};
}

void squarePoints(const PreparedRows& points, bool cosine, const Squares& squares, const Progress& progress) {
  const std::int64_t bandRows = padded(std::max(points.rows / tuning::bandsOfDistances, 1));
  const auto squareBand = [&](std::int64_t first) {
    for (std::int64_t left = first; left < points.rows; left += panelWidth) {
      for (std::int64_t top = first; top <= left && top < first + bandRows; top += panelWidth) {
        progress.throwIfCancelled();
        kernels::squarePanels(&points.panels[top * points.columns], &points.panels[left * points.columns],
                              points.columns, cosine, squares.row(top) + left, squares.row(left) + top, squares.stride);
      }
    }
  };
  // Bands shorten down the triangle. Taken from both ends in turn, any run of them is a fair share.
  const std::int64_t bands = (points.rows + bandRows - 1) / bandRows;
  forEach(bands, points.rows <= tuning::rowsForOneThread ? bands : 1,
          [&](std::int64_t i) { squareBand((i % 2 == 0 ? i / 2 : bands - 1 - i / 2) * bandRows); });
}

/// Returns the largest distance, as `squareDistances` does.
float squareRows(const float* distances, std::int64_t stride, float factor, const Squares& squares,
                 const Progress& progress) {
  std::vector<float> tops(squares.rows);
  forEach(squares.rows, tuning::rowsForOneThread, [&](std::int64_t row) {
    progress.throwIfCancelled();
    tops[row] = kernels::squareDistances(distances + row * stride, squares.rows, factor, squares.row(row));
  });
  return std::ranges::max(tops);
}

}  // namespace

PreparedRows preparedRowsOf(const SetView& set, Metric metric, const Progress& progress) {
  const std::int32_t columns = preparedColumns(set.rows, set.columns, metric);
  std::vector<float> panels = zeros<float>(padded(set.rows) * columns, progress);
  const double unit = prepare(set, metric, panels.data(), columns, progress);
  std::vector<float> rows(panelWidth * columns);
  for (auto panel = panels.begin(); panel != panels.end(); panel += std::ssize(rows)) {
    progress.throwIfCancelled();
    std::copy_n(panel, rows.size(), rows.begin());
    for (std::int64_t k = 0; k < columns; ++k) {
#pragma GCC unroll 8
      for (std::int64_t i = 0; i < panelWidth; ++i) panel[k * panelWidth + i] = rows[i * columns + k];
    }
  }
  return {std::move(panels), set.rows, columns, unit};
}

double bytesOfSquares(std::int32_t rows) {
  return static_cast<double>((padded(rows) + spareRows(rows)) * strideFor(rows)) * sizeof(float);
}

Squares squaresOf(const SetView& set, Metric metric, Pages& pages, const Progress& progress) {
  Squares squares = allocate(set.rows, pages);
  if (metric == Metric::Precomputed) {
    squares.unit = prepare(set, metric, squares.numbers, squares.stride, progress);
    squareRows(squares.numbers, squares.stride, 1, squares, progress);
  } else {
    const PreparedRows points = preparedRowsOf(set, metric, progress);
    squares.unit = points.unit;
    squarePoints(points, isOneMinusProduct(metric), squares, progress);
  }
  return squares;
}

std::optional<Squares> squaresOfUninspected(const float* distances, std::int32_t rows, Pages& pages,
                                            const Progress& progress) {
  // Most matrices need no scaling, and are then read once.
  Squares squares = allocate(rows, pages);
  const float largest = squareRows(distances, rows, 1, squares, progress);
  if (std::isinf(largest)) return std::nullopt;
  if (largest > 0x1p20F || (largest < 0x1p-10F && largest > 0)) {
    squares.unit = std::ldexp(1.0, std::clamp(std::ilogb(largest), -126, 126));
    squareRows(distances, rows, static_cast<float>(1 / squares.unit), squares, progress);
  }
  return squares;
}

}  // namespace coppice
