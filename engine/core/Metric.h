#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace coppice {

enum class Metric : std::uint8_t { Cosine, Euclidean, UnitEuclidean, CosineRows, Precomputed, Dot, DotRows };

inline constexpr std::array allMetrics{Metric::Cosine,     Metric::Euclidean,   Metric::UnitEuclidean,
                                       Metric::CosineRows, Metric::Precomputed, Metric::Dot,
                                       Metric::DotRows};

/// The name in options and files, such as "unit-euclidean".
[[nodiscard]] std::string_view nameOf(Metric metric);
[[nodiscard]] std::optional<Metric> metricNamed(std::string_view name);

/// Whether the distance is `clip(1 - x·y, 0, 2)`, which is not Euclidean and so needs the whole matrix.
[[nodiscard]] constexpr bool isOneMinusProduct(Metric metric) {
  return metric == Metric::Cosine || metric == Metric::Dot;
}

/// Whether the distance is the Euclidean one between rows of the matrix `1 - XXᵀ`.
[[nodiscard]] constexpr bool comparesRowsOfProducts(Metric metric) {
  return metric == Metric::CosineRows || metric == Metric::DotRows;
}

/// Whether rows are scaled to length 1 first.
[[nodiscard]] constexpr bool normalizesRows(Metric metric) {
  return metric == Metric::Cosine || metric == Metric::UnitEuclidean || metric == Metric::CosineRows;
}

/// Everything besides the data that decides a tree.
struct Recipe {
  Metric metric = Metric::Cosine;
  /// How many rows at the start of each set stay out of the tree.
  std::int32_t protect = 0;

  bool operator==(const Recipe&) const = default;
};

}  // namespace coppice
