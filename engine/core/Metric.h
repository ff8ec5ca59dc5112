#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace coppice {

enum class Metric : std::uint8_t { Cosine, Euclidean, UnitEuclidean, CosineRows, Precomputed };

inline constexpr std::array allMetrics{Metric::Cosine, Metric::Euclidean, Metric::UnitEuclidean, Metric::CosineRows,
                                       Metric::Precomputed};

/// The name in options and files, such as "unit-euclidean".
[[nodiscard]] std::string_view nameOf(Metric metric);
[[nodiscard]] std::optional<Metric> metricNamed(std::string_view name);

/// Everything besides the data that decides a tree.
struct Recipe {
  Metric metric = Metric::Cosine;
  /// How many rows at the start of each set stay out of the tree.
  std::int32_t protect = 0;

  bool operator==(const Recipe&) const = default;
};

}  // namespace coppice
