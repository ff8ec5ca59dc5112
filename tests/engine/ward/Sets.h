#pragma once

#include <QString>
#include <cmath>
#include <vector>

#include "support/Oracle.h"

/// Inputs for the tests of linking.
namespace coppice::sets {

using oracle::Matrix;

template <typename Entry>
Matrix made(std::int32_t rows, std::int32_t columns, Entry entry) {
  Matrix matrix{rows, columns};
  for (int i = 0; i < rows; ++i) {
    for (int k = 0; k < columns; ++k) matrix(i, k) = entry(i, k);
  }
  return matrix;
}

inline Matrix distanceMatrix(const Matrix& points) {
  return oracle::distances(points, Metric::Euclidean);
}

/// Rows of length 1 as nearly as float32 holds them.
inline Matrix unitRows(const Matrix& points) {
  return made(points.rows, points.columns, [&](int i, int k) {
    double squares = 0;
    for (int other = 0; other < points.columns; ++other) squares += points(i, other) * points(i, other);
    return static_cast<float>(points(i, k) / std::sqrt(squares));
  });
}

struct Shape {
  const char* name;
  Matrix points;
};

/// Points that are hard on ties, on rounding or on merging in rounds. float32 holds them exactly.
inline std::vector<Shape> awkward(std::int32_t rows) {
  const Matrix noise = oracle::randomPoints(rows, 5, 11);
  const auto shape = [&](const char* name, std::int32_t columns, auto entry) {
    return Shape{name, made(rows, columns, [&](int i, int k) { return static_cast<float>(entry(i, k)); })};
  };
  return {
      shape("scattered", 5, noise),
      shape("all equal", 5, [&](int, int k) { return noise(0, k); }),
      shape("repeated rows", 5, [&](int i, int k) { return noise(i % (rows / 3), k); }),
      shape("mostly one row", 5, [&](int i, int k) { return noise(std::min(i, rows / 3), k); }),
      shape("lattice", 2, [](int i, int k) { return 1 + (k == 0 ? i % 17 : i / 17); }),
      shape("growing gaps", 1, [&](int i, int) { return std::pow(50, static_cast<double>(i) / rows); }),
      shape("tight groups far apart", 5, [&](int i, int k) { return noise(i, k) + 3000 * (i % 3); }),
      shape("far from the origin", 5, [&](int i, int k) { return noise(i, k) + 1e5; }),
      shape("huge", 5, [&](int i, int k) { return noise(i, k) * 1e30; }),
      shape("tiny", 5, [&](int i, int k) { return noise(i, k) * 1e-30; }),
  };
}

/// A float32 copy of a matrix.
struct Narrowed {
  explicit Narrowed(const Matrix& matrix)
      : values(matrix.values.begin(), matrix.values.end()), rows(matrix.rows), columns(matrix.columns) {}

  [[nodiscard]] SetView view() const { return {values.data(), Scalar::Float32, rows, columns}; }

  std::vector<float> values;
  std::int32_t rows;
  std::int32_t columns;
};

/// Empty for a Ward tree of the points, and otherwise the merge to look at.
inline QString flawOf(const Linkage& tree, const Matrix& points, Metric metric) {
  Matrix distances = oracle::distances(points, metric);
  // Cosine distances round against 1, however small they all are, and the oracle reads its scale off the matrix.
  for (int i = 0; isOneMinusProduct(metric) && i < distances.rows; ++i) distances(i, i) = 1;
  const auto merge = oracle::rejectedMerge(tree, std::move(distances));
  return merge ? QStringLiteral("merge %1 of %2 is not Ward's").arg(*merge).arg(tree.merges.size()) : QString();
}

}  // namespace coppice::sets
