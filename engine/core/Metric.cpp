#include "core/Metric.h"

namespace coppice {

std::string_view nameOf(Metric metric) {
  constexpr std::array<std::string_view, allMetrics.size()> names{
      "cosine", "euclidean", "unit-euclidean", "cosine-rows", "precomputed", "dot", "dot-rows"};
  return names.at(static_cast<std::size_t>(metric));
}

std::optional<Metric> metricNamed(std::string_view name) {
  for (const Metric metric : allMetrics) {
    if (nameOf(metric) == name) return metric;
  }
  return std::nullopt;
}

}  // namespace coppice
