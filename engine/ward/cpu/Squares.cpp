#include "ward/cpu/Squares.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

/// The panels are done with before a second matrix is needed, so they share its room, and its place in the cache.
Squares allocate(std::int32_t rows, std::int64_t panelFloats, Pages& pages) {
  const std::int64_t stride = strideFor(rows);
  float* numbers = pages.floats(padded(rows) * stride + std::max(spareRows(rows) * stride, panelFloats));
  return {numbers, rows, stride, 1, spareRows(rows) > 0 ? numbers + padded(rows) * stride : nullptr, Pairing(rows)};
}

/// One panel more than the rows fill.
std::int64_t floatsForPanels(std::int32_t rows, std::int32_t columns) {
  return (padded(rows) + panelWidth) * columns;
}

/// Prepares the rows one panel further on, and turns each panel's worth into the place before it. Returns the unit.
double writePanels(const SetView& set, Metric metric, float* panels, const Progress& progress) {
  const std::int64_t columns = preparedColumns(set.rows, set.columns, metric);
  float* rows = panels + panelWidth * columns;
  const double unit = prepare(set, metric, rows, columns, progress);
  std::fill(rows + set.rows * columns, rows + padded(set.rows) * columns, 0.0F);
  for (std::int64_t first = 0; first < set.rows; first += panelWidth) {
    progress.throwIfCancelled();
    kernels::fillPanel(rows + first * columns, columns, panels + first * columns);
  }
  return unit;
}

void squarePoints(const float* panels, std::int64_t columns, bool cosine, const Squares& squares,
                  const Progress& progress) {
  const std::int64_t bandRows = padded(std::max(squares.rows / tuning::bandsOfDistances, 1));
  const auto squareBand = [&](std::int64_t first) {
    for (std::int64_t left = first; left < squares.rows; left += panelWidth) {
      for (std::int64_t top = first; top <= left && top < first + bandRows; top += panelWidth) {
        progress.throwIfCancelled();
        // The last panel may be nearly empty, which spares work only in the first of the two.
        const auto [a, b] = left + panelWidth > squares.rows ? std::pair(left, top) : std::pair(top, left);
        kernels::squarePanels(panels + a * columns, std::min(squares.rows - a, panelWidth), panels + b * columns,
                              columns, cosine, squares.row(a) + b, squares.row(b) + a, squares.stride);
      }
    }
  };
  // Bands shorten down the triangle. Taken from both ends in turn, any run of them is a fair share.
  const std::int64_t bands = (squares.rows + bandRows - 1) / bandRows;
  forEach(bands, squares.rows <= tuning::rowsForOneThread ? bands : 1,
          [&](std::int64_t i) { squareBand((i % 2 == 0 ? i / 2 : bands - 1 - i / 2) * bandRows); });
}

/// Returns the largest distance, as `kernels::squareRows` does.
float squareRows(const kernels::Distances& given, Squares& squares, const Progress& progress) {
  const std::int64_t step = 1 + tuning::distancesInStep / std::max(squares.rows, 1);
  std::vector<float> tops((squares.rows + step - 1) / step);
  forEach(std::ssize(tops), squares.rows <= tuning::rowsForOneThread ? std::ssize(tops) : 1, [&](std::int64_t i) {
    progress.throwIfCancelled();
    const std::int64_t last = std::min<std::int64_t>((i + 1) * step, squares.rows);
    tops[i] = kernels::squareRows(given, i * step, last, squares.matrix(), squares.pairing.neighbours());
  });
  return std::ranges::max(tops);
}

}  // namespace

PreparedRows preparedRowsOf(const SetView& set, Metric metric, const Progress& progress) {
  const std::int32_t columns = preparedColumns(set.rows, set.columns, metric);
  std::vector<float> panels = zeros<float>(floatsForPanels(set.rows, columns), progress);
  const double unit = writePanels(set, metric, panels.data(), progress);
  panels.resize(padded(set.rows) * columns);
  return {std::move(panels), set.rows, columns, unit};
}

double bytesOfSquares(std::int32_t rows) {
  return static_cast<double>((padded(rows) + spareRows(rows)) * strideFor(rows)) * sizeof(float);
}

Squares squaresOf(const SetView& set, Metric metric, Pages& pages, const Progress& progress) {
  if (metric == Metric::Precomputed) {
    Squares squares = allocate(set.rows, 0, pages);
    squares.unit = prepare(set, metric, squares.numbers, squares.stride, progress);
    squareRows({squares.numbers, squares.stride, 1}, squares, progress);
    return squares;
  }
  const std::int32_t columns = preparedColumns(set.rows, set.columns, metric);
  Squares squares = allocate(set.rows, floatsForPanels(set.rows, columns), pages);
  float* panels = squares.row(padded(set.rows));
  squares.unit = writePanels(set, metric, panels, progress);
  squarePoints(panels, columns, isOneMinusProduct(metric), squares, progress);
  if (squares.spare != nullptr) squares.pairing.searchAll(squares.matrix());
  return squares;
}

std::optional<Squares> squaresOfUninspected(const float* distances, std::int32_t rows, Pages& pages,
                                            const Progress& progress) {
  // Most matrices need no scaling, and are then read once.
  Squares squares = allocate(rows, 0, pages);
  const float largest = squareRows({distances, rows, 1}, squares, progress);
  if (std::isinf(largest)) return std::nullopt;
  if (largest > 0x1p20F || (largest < 0x1p-10F && largest > 0)) {
    squares.unit = std::ldexp(1.0, std::clamp(std::ilogb(largest), -126, 126));
    squareRows({distances, rows, static_cast<float>(1 / squares.unit)}, squares, progress);
  }
  return squares;
}

}  // namespace coppice
