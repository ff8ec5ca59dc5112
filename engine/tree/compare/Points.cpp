#include "tree/compare/Points.h"

#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <limits>

namespace coppice {
namespace {

using Rows = Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

Rows asMatrix(Points& points) {
  return {points.values.data(), points.rows, points.columns};
}

/// Divides by the power of two that brings the largest number to about 1, and returns it. No bit is lost.
double shrink(std::span<double> values) {
  double largest = std::numeric_limits<double>::min();
  for (const double value : values) largest = std::max(largest, std::abs(value));
  const double unit = std::ldexp(1.0, std::ilogb(largest));
  const double factor = 1 / unit;
  for (double& value : values) value *= factor;
  return unit;
}

void normalise(Points& points) {
  for (std::int32_t row = 0; row < points.rows; ++row) {
    shrink(points.row(row));
    asMatrix(points).row(row).normalize();
  }
}

void moveFirstRowToOrigin(Points& points) {
  points.unit = shrink(points.values);
  const Eigen::RowVectorXd origin = asMatrix(points).row(0);
  asMatrix(points).rowwise() -= origin;
  points.unit *= shrink(points.values);
}

/// With X = QR, the rows of X·Rᵀ lie as far apart as those of X·Xᵀ, and are no wider than X.
Points rowsOfGramMatrix(Points& units) {
  const std::int32_t width = std::min(units.rows, units.columns);
  const Eigen::HouseholderQR<Eigen::MatrixXd> factors(asMatrix(units));
  const Eigen::MatrixXd upper = factors.matrixQR().topRows(width).triangularView<Eigen::Upper>();
  Points points{units.rows, width, std::vector<double>(static_cast<std::size_t>(units.rows) * width)};
  // Row by row, so that equal rows round alike.
  for (std::int32_t row = 0; row < units.rows; ++row) {
    asMatrix(points).row(row).noalias() = asMatrix(units).row(row) * upper.transpose();
  }
  return points;
}

}  // namespace

Points pointsOf(const SetView& set, Metric metric) {
  Points points{set.rows, set.columns, std::vector<double>(static_cast<std::size_t>(set.rows) * set.columns)};
  if (points.values.empty()) return points;
  for (std::int32_t row = 0; row < set.rows; ++row) set.readRow(row, points.row(row).data());
  if (metric == Metric::Euclidean) {
    moveFirstRowToOrigin(points);
    return points;
  }
  if (normalizesRows(metric)) normalise(points);
  if (comparesRowsOfProducts(metric)) return rowsOfGramMatrix(points);
  return points;
}

}  // namespace coppice
