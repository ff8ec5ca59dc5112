#include "ward/cpu/Weights.h"

#include <algorithm>
#include <cmath>

#include "ward/Parallel.h"
#include "ward/Prepare.h"
#include "ward/cpu/Kernels.h"
#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

using kernels::padded;
using kernels::panelWidth;

/// An odd number of cache lines, so that a column does not crowd into a few cache sets.
std::int64_t strideFor(std::int32_t rows) {
  return padded(rows) + 16;
}

Weights allocate(std::int32_t rows, Pages& pages) {
  return {pages.floats(padded(rows) * strideFor(rows)), rows, strideFor(rows)};
}

void weighPoints(const Points& points, bool cosine, const Weights& weights, const Progress& progress) {
  const std::int64_t panels = padded(points.rows) / panelWidth;
  const auto weighBand = [&](std::int64_t top) {
    progress.throwIfCancelled();
    for (std::int64_t left = top; left < points.rows; left += panelWidth) {
      kernels::weighPanels(&points.panels[top * points.columns], &points.panels[left * points.columns], points.columns,
                           cosine, weights.row(top) + left, weights.row(left) + top, weights.stride);
    }
  };
  // Bands shorten down the triangle. Taken from both ends in turn, any run of them is a fair share.
  forEach(panels, points.rows <= tuning::rowsForOneThread ? panels : 1,
          [&](std::int64_t i) { weighBand((i % 2 == 0 ? i / 2 : panels - 1 - i / 2) * panelWidth); });
}

/// Returns the largest distance, as `weighDistances` does.
float weighRows(const float* distances, std::int64_t stride, float factor, const Weights& weights) {
  std::vector<float> tops(weights.rows);
  forEach(weights.rows, tuning::rowsForOneThread, [&](std::int64_t row) {
    tops[row] = kernels::weighDistances(distances + row * stride, weights.rows, factor, weights.row(row));
  });
  return std::ranges::max(tops);
}

}  // namespace

Points pointsOf(const SetView& set, Metric metric) {
  const std::int32_t columns = preparedColumns(set.rows, set.columns, metric);
  std::vector<float> panels(padded(set.rows) * columns);
  const double unit = prepare(set, metric, panels.data(), columns);
  std::vector<float> rows(panelWidth * columns);
  for (auto panel = panels.begin(); panel != panels.end(); panel += std::ssize(rows)) {
    std::copy_n(panel, rows.size(), rows.begin());
    for (std::int64_t k = 0; k < columns; ++k) {
#pragma GCC unroll 8
      for (std::int64_t i = 0; i < panelWidth; ++i) panel[k * panelWidth + i] = rows[i * columns + k];
    }
  }
  return {std::move(panels), set.rows, columns, unit};
}

double bytesOfWeights(std::int32_t rows) {
  return static_cast<double>(padded(rows) * strideFor(rows)) * sizeof(float);
}

Weights weigh(const SetView& set, Metric metric, Pages& pages, const Progress& progress) {
  Weights weights = allocate(set.rows, pages);
  if (metric == Metric::Precomputed) {
    weights.unit = prepare(set, metric, weights.numbers, weights.stride);
    progress.throwIfCancelled();
    weighRows(weights.numbers, weights.stride, 1, weights);
  } else {
    const Points points = pointsOf(set, metric);
    weights.unit = points.unit;
    weighPoints(points, metric == Metric::Cosine, weights, progress);
  }
  return weights;
}

std::optional<Weights> weighUninspected(const float* distances, std::int32_t rows, Pages& pages) {
  // Most matrices need no scaling, and are then read once.
  Weights weights = allocate(rows, pages);
  const float largest = weighRows(distances, rows, 1, weights);
  if (std::isinf(largest)) return std::nullopt;
  if (largest > 0x1p20F || (largest < 0x1p-10F && largest > 0)) {
    weights.unit = std::ldexp(1.0, std::clamp(std::ilogb(largest), -126, 126));
    weighRows(distances, rows, static_cast<float>(1 / weights.unit), weights);
  }
  return weights;
}

}  // namespace coppice
