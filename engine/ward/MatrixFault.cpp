#include "ward/MatrixFault.h"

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
constexpr double flawShare = 1e-5;
/// Ward never reads the diagonal, and `torch.cdist` leaves far more than that on it.
constexpr double diagonalShare = 0.01;
constexpr std::int32_t tileSide = 64;

template <typename Number>
using Tile = std::array<std::array<Number, tileSide>, tileSide>;

SetView cornerAt(const SetView& set, std::int32_t row, std::int32_t column, std::int32_t side) {
  return {set.row(row) + column * bytesOf(set.scalar), set.scalar, std::min(side, set.rows - row),
          std::min(side, set.columns - column), set.stride};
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

}  // namespace

double entryAt(const SetView& set, std::int32_t row, std::int32_t column) {
  double entry = 0;
  cornerAt(set, row, column, 1).readRow(0, &entry);
  return entry;
}

std::string matrixFault(const SetView& set, double largest, const Progress& progress) {
  if (std::string fault = diagonalFault(set, diagonalShare * largest); !fault.empty()) return fault;
  const double tolerance = flawShare * largest;
  std::vector<std::string> faults((set.rows + tileSide - 1) / tileSide);
  forEach(std::ssize(faults), 16, [&](std::int32_t band) {
    progress.throwIfCancelled();
    faults[band] = set.scalar == Scalar::Float64 ? bandFault(set, band * tileSide, tolerance)
                                                 : bandFault(set, band * tileSide, static_cast<float>(tolerance));
  });
  const auto first = std::ranges::find_if_not(faults, &std::string::empty);
  return first == faults.end() ? std::string() : *first;
}

}  // namespace coppice
