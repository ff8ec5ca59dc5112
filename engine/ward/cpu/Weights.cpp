#include "ward/cpu/Weights.h"

#include <vector>

#include "ward/Parallel.h"
#include "ward/Prepare.h"
#include "ward/cpu/Kernels.h"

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

void weighPoints(const SetView& set, Metric metric, Weights& weights, const Progress& progress) {
  const std::int64_t columns = preparedColumns(set.rows, set.columns, metric);
  std::vector<float> points(set.rows * columns);
  weights.unit = prepare(set, metric, points.data(), columns);
  std::vector<float> panels(padded(set.rows) * columns);
  for (std::int64_t row = 0; row < set.rows; ++row) {
    float* point = &panels[kernels::panelIndex(row, 0, columns)];
    for (std::int64_t k = 0; k < columns; ++k) point[k * panelWidth] = points[row * columns + k];
  }
  const std::int64_t count = padded(set.rows) / panelWidth;
  forEach(count, set.rows < 512 ? count : 1, [&](std::int64_t panel) {
    progress.throwIfCancelled();
    const std::int64_t top = panel * panelWidth;
    for (std::int64_t left = top; left < set.rows; left += panelWidth) {
      kernels::weighPanels(&panels[top * columns], &panels[left * columns], columns, metric == Metric::Cosine,
                           weights.row(top) + left, weights.row(left) + top, weights.stride);
    }
  });
}

}  // namespace

double bytesOfWeights(std::int32_t rows) {
  return static_cast<double>(padded(rows) * strideFor(rows)) * sizeof(float);
}

Weights weigh(const SetView& set, Metric metric, Pages& pages, const Progress& progress) {
  Weights weights = allocate(set.rows, pages);
  if (metric != Metric::Precomputed) {
    weighPoints(set, metric, weights, progress);
    return weights;
  }
  weights.unit = prepare(set, metric, weights.numbers, weights.stride);
  forEach(set.rows, 1024,
          [&](std::int64_t row) { kernels::weighDistances(weights.row(row), set.rows, 1, weights.row(row)); });
  return weights;
}

}  // namespace coppice
