#include "ward/Inspect.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "compute/Parallel.h"
#include "compute/RowMath.h"

namespace coppice {
namespace {

/// Flaws of a distance matrix up to this share of its largest entry are rounding.
constexpr double roundingShare = 1e-5;
constexpr std::int32_t tileSide = 64;

template <typename Number>
using Tile = std::array<std::array<Number, tileSide>, tileSide>;

SetView cornerAt(const SetView& set, std::int32_t row, std::int32_t column, std::int32_t side) {
  return {set.row(row) + column * bytesOf(set.scalar), set.scalar, std::min(side, set.rows - row),
          std::min(side, set.columns - column), set.stride};
}

double entryAt(const SetView& set, std::int32_t row, std::int32_t column) {
  double entry = 0;
  cornerAt(set, row, column, 1).readRow(0, &entry);
  return entry;
}

template <typename Number>
SetView readTile(const SetView& set, std::int32_t row, std::int32_t column, Tile<Number>& tile) {
  const SetView corner = cornerAt(set, row, column, tileSide);
  for (std::int32_t i = 0; i < corner.rows; ++i) {
    if constexpr (std::is_same_v<Number, float>) {
      scaleRow(corner, i, 1, tile[i].data());
    } else {
      std::memcpy(tile[i].data(), corner.row(i), corner.columns * sizeof(double));
    }
  }
  return corner;
}

std::string nonFiniteFault(const SetView& set, std::int32_t row) {
  std::vector<double> numbers(set.columns);
  set.readRow(row, numbers.data());
  const bool hasNan = std::ranges::any_of(numbers, [](double number) { return std::isnan(number); });
  return fmt::format("row {} has {}", row, hasNan ? "a NaN" : "an infinity");
}

std::string diagonalFault(const SetView& set, double tolerance) {
  for (std::int32_t row = 0; row < set.rows; ++row) {
    const double own = entryAt(set, row, row);
    if (std::abs(own) <= tolerance) continue;
    const bool similarities = own > entryAt(set, row, (row + 1) % set.rows) || own >= largestInRow(set, row);
    return fmt::format("row {} has {:g} on the diagonal, where distances are 0{}", row, own,
                       similarities ? "; this looks like a similarity matrix, so pass 1 minus it" : "");
  }
  return {};
}

std::string pairFault(std::int32_t row, std::int32_t column, double upper, double lower, double tolerance) {
  if (upper < -tolerance) return fmt::format("row {} has the negative distance {:g} in column {}", row, upper, column);
  if (lower < -tolerance) return fmt::format("row {} has the negative distance {:g} in column {}", column, lower, row);
  return fmt::format(
      "row {0} has {2:g} in column {1} but row {1} has {3:g} in column {0}; the matrix must be symmetric", row, column,
      upper, lower);
}

/// Compares the band of rows that starts at `top` with its mirror image.
template <typename Number>
std::string bandFault(const SetView& set, std::int32_t top, Number tolerance) {
  Tile<Number> upper;
  Tile<Number> lower;
  for (std::int32_t left = top; left < set.columns; left += tileSide) {
    const SetView corner = readTile(set, top, left, upper);
    readTile(set, left, top, lower);
    for (std::int32_t i = 0; i < corner.rows; ++i) {
      for (std::int32_t j = 0; j < corner.columns; ++j) {
        if (std::abs(upper[i][j] - lower[j][i]) > tolerance || std::min(upper[i][j], lower[j][i]) < -tolerance) {
          return pairFault(top + i, left + j, upper[i][j], lower[j][i], tolerance);
        }
      }
    }
  }
  return {};
}

/// Why a finite square set is no distance matrix; empty if it is one.
std::string matrixFault(const SetView& set, double largest) {
  const double tolerance = roundingShare * largest;
  if (std::string fault = diagonalFault(set, tolerance); !fault.empty()) return fault;
  std::vector<std::string> faults((set.rows + tileSide - 1) / tileSide);
  forEach(std::ssize(faults), 16, [&](std::int32_t band) {
    faults[band] = set.scalar == Scalar::Float64 ? bandFault(set, band * tileSide, tolerance)
                                                 : bandFault(set, band * tileSide, static_cast<float>(tolerance));
  });
  const auto first = std::ranges::find_if_not(faults, &std::string::empty);
  return first == faults.end() ? std::string() : *first;
}

std::string zeroWarning(std::int32_t first, std::int32_t count) {
  if (count == 1) return fmt::format("row {} is a zero vector, which has no direction and stays zero", first);
  return fmt::format("row {} and {} more are zero vectors, which have no direction and stay zero", first, count - 1);
}

}  // namespace

Findings inspect(const SetView& set, const Recipe& recipe) {
  std::vector<double> tops(set.rows);
  forEach(set.rows, (1 << 21) / std::max(set.columns, 1),
          [&](std::int32_t row) { tops[row] = largestInRow(set, row); });
  double largest = 0;
  std::int32_t zeros = 0;
  std::int32_t firstZero = 0;
  for (std::int32_t row = 0; row < set.rows; ++row) {
    if (!std::isfinite(tops[row])) return {nonFiniteFault(set, row)};
    if (tops[row] == 0 && row >= recipe.protect && zeros++ == 0) firstZero = row;
    largest = std::max(largest, tops[row]);
  }
  if (recipe.metric == Metric::Precomputed) return {matrixFault(set, largest)};

  Findings findings;
  if (zeros > 0 && recipe.metric != Metric::Euclidean) findings.warnings.push_back(zeroWarning(firstZero, zeros));
  if (set.rows == set.columns && set.rows > 2 && largest > 0 && matrixFault(set, largest).empty()) {
    findings.warnings.emplace_back("this looks like a distance matrix, for which the metric is precomputed");
  }
  return findings;
}

}  // namespace coppice
