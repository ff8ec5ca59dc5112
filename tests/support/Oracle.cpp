#include "support/Oracle.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <utility>

namespace coppice::oracle {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <typename Term>
Matrix sumOverColumns(const Matrix& points, Term term) {
  Matrix sums{points.rows, points.rows};
  for (int i = 0; i < points.rows; ++i) {
    for (int j = 0; j <= i; ++j) {
      for (int k = 0; k < points.columns; ++k) sums(i, j) += term(points(i, k), points(j, k));
      sums(j, i) = sums(i, j);
    }
  }
  return sums;
}

Matrix euclidean(const Matrix& points) {
  Matrix square = sumOverColumns(points, [](double x, double y) { return (x - y) * (x - y); });
  for (double& value : square.values) value = std::sqrt(value);
  return square;
}

Matrix unit(Matrix points) {
  for (int i = 0; i < points.rows; ++i) {
    double length = 0;
    for (int k = 0; k < points.columns; ++k) length = std::hypot(length, points(i, k));
    for (int k = 0; length > 0 && k < points.columns; ++k) points(i, k) /= length;
  }
  return points;
}

Matrix oneMinusProducts(const Matrix& points) {
  Matrix square = sumOverColumns(points, [](double x, double y) { return x * y; });
  for (double& value : square.values) value = 1 - value;
  return square;
}

Matrix clipped(Matrix square) {
  for (double& value : square.values) value = std::clamp(value, 0.0, 2.0);
  return square;
}

/// The live clusters under "The update" of resources/docs/ward.md. Dead slots and the diagonal are infinitely far.
struct Clusters {
  explicit Clusters(Matrix distances) : apart(std::move(distances)), size(apart.rows, 1) {
    for (int i = 0; i < apart.rows; ++i) apart(i, i) = infinity;
  }

  [[nodiscard]] int nearestTo(int slot) const {
    const auto row = apart.values.begin() + std::int64_t{slot} * apart.columns;
    return static_cast<int>(std::min_element(row, row + apart.columns) - row);
  }

  [[nodiscard]] double gapAt(int slot) const { return apart(slot, nearestTo(slot)); }

  void merge(int into, int from) {
    const double between = apart(into, from);
    for (int k = 0; k < apart.rows; ++k) {
      if (size[k] > 0 && k != into && k != from) {
        const double sum = (size[into] + size[k]) * apart(into, k) * apart(into, k) +
                           (size[from] + size[k]) * apart(from, k) * apart(from, k) - size[k] * between * between;
        apart(into, k) = apart(k, into) = std::sqrt(std::max(sum, 0.0) / (size[into] + size[from] + size[k]));
      }
      apart(from, k) = apart(k, from) = infinity;
    }
    size[into] += std::exchange(size[from], 0);
  }

  Matrix apart;
  std::vector<std::int32_t> size;
};

}  // namespace

Matrix randomPoints(std::int32_t rows, std::int32_t columns, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  Matrix points{rows, columns};
  for (double& value : points.values) value = normal(random);
  return points;
}

Matrix distances(const Matrix& points, Metric metric) {
  if (metric == Metric::Cosine) return clipped(oneMinusProducts(unit(points)));
  if (metric == Metric::Euclidean) return euclidean(points);
  if (metric == Metric::UnitEuclidean) return euclidean(unit(points));
  if (metric == Metric::CosineRows) return euclidean(oneMinusProducts(unit(points)));
  if (metric == Metric::Dot) return clipped(oneMinusProducts(points));
  if (metric == Metric::DotRows) return euclidean(oneMinusProducts(points));
  return points;
}

Linkage naiveWard(Matrix distances) {
  Linkage tree{distances.rows, {}};
  Clusters clusters(std::move(distances));
  std::vector<NodeId> node(tree.leaves);
  std::iota(node.begin(), node.end(), 0);
  for (int step = 1; step < tree.leaves; ++step) {
    int into = 0;
    double height = infinity;
    for (int slot = 0; slot < tree.leaves; ++slot) {
      if (clusters.gapAt(slot) < height) height = clusters.gapAt(into = slot);
    }
    const int from = clusters.nearestTo(into);
    clusters.merge(into, from);
    tree.merges.push_back(
        {std::min(node[into], node[from]), std::max(node[into], node[from]), height, clusters.size[into]});
    node[into] = tree.root();
  }
  return tree;
}

std::optional<std::int32_t> rejectedMerge(const Linkage& tree, Matrix distances) {
  if (tree.leaves != distances.rows || std::ssize(tree.merges) != std::max(tree.leaves - 1, 0)) return 0;
  double largest = 0;
  for (const double distance : distances.values) largest = std::max(largest, distance);
  Clusters clusters(std::move(distances));
  std::vector<int> slot(tree.leaves);
  std::iota(slot.begin(), slot.end(), 0);
  double floor = 0;
  for (std::int32_t row = 0; row < std::ssize(tree.merges); ++row) {
    const Merge& merge = tree.merges[row];
    if (merge.left < 0 || merge.left >= merge.right || merge.right >= std::ssize(slot)) return row;
    const int into = std::exchange(slot[merge.left], -1);
    const int from = std::exchange(slot[merge.right], -1);
    if (into < 0 || from < 0 || merge.size != clusters.size[into] + clusters.size[from]) return row;
    const double between = clusters.apart(into, from);
    const double slack = 1e-4 * between + 1e-5 * largest;
    const bool rightHeight = merge.height >= floor && std::abs(merge.height - between) <= slack;
    if (!rightHeight || std::min(clusters.gapAt(into), clusters.gapAt(from)) < between - slack) return row;
    floor = merge.height;
    clusters.merge(into, from);
    slot.push_back(into);
  }
  return std::nullopt;
}

}  // namespace coppice::oracle
