#include "state/RuleForCount.h"

#include <algorithm>
#include <cmath>

namespace coppice {
namespace {

/// Any factor in (m / (K + 1), m / K] gives K. The one with the fewest decimals reads best, and is safe from the
/// rounding that can make floor(m / (m / K)) one short.
CutRule poolFactorFor(std::int32_t leaves, std::int32_t clusters) {
  CutRule rule{CutRule::Kind::PoolFactor, 1};
  for (int decimals = 0; decimals < 12; ++decimals) {
    const double scale = std::pow(10, decimals);
    rule.value = std::floor(scale * leaves / clusters) / scale;
    if (rule.clustersFor(leaves) == clusters) break;
  }
  return rule;
}

}  // namespace

CutRule ruleFor(const ShownSetPtr& set, CutRule::Kind kind, std::int32_t clusters) {
  const std::int32_t leaves = std::max(set->tree().leaves, 1);
  clusters = std::clamp(clusters, 1, leaves);
  const CutRule byCount{CutRule::Kind::Clusters, static_cast<double>(clusters)};
  if (kind == CutRule::Kind::PoolFactor) return poolFactorFor(leaves, clusters);
  if (kind == CutRule::Kind::Height) return {kind, ShownCut(set, byCount).height()};
  return byCount;
}

}  // namespace coppice
