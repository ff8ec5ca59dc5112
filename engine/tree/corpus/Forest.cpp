#include "tree/corpus/Forest.h"

#include <algorithm>

namespace coppice {

ForestPtr Forest::with(std::vector<SetResult> batch) const {
  auto grown = std::make_shared<Forest>(*this);
  const auto& kept = grown->batches_.emplace_back(std::make_shared<std::vector<SetResult>>(std::move(batch)));
  for (const SetResult& result : *kept) {
    grown->results_[result.set] = &result;
    ++grown->finished_;
    if (result.isGood()) {
      grown->addToCurve(result);
    } else {
      ++grown->bad_;
    }
  }
  return grown;
}

std::vector<SetIndex> Forest::unfinished() const {
  std::vector<SetIndex> sets;
  for (SetIndex set = 0; set < size(); ++set) {
    if (results_[set] == nullptr) sets.push_back(set);
  }
  return sets;
}

void Forest::addToCurve(const SetResult& result) {
  const std::int32_t leaves = result.tree.leaves;
  const auto last = static_cast<double>(curveSums_.size() - 1);
  for (std::size_t point = 0; point < curveSums_.size(); ++point) {
    // The points crowd towards small shares, where the curve bends.
    const double share = static_cast<double>(point * point) / (last * last);
    const std::int32_t clusters = std::min(leaves, std::max(1, static_cast<std::int32_t>(leaves * share)));
    curveSums_[point].kept += result.rows - leaves + clusters;
    curveSums_[point].loss += result.loss.afterMerges(leaves - clusters);
  }
}

std::vector<LossPoint> Forest::lossCurve() const {
  const auto vectors = static_cast<double>(curveSums_.back().kept);
  if (vectors == 0) return {};
  std::vector<LossPoint> curve;
  curve.reserve(curveSums_.size());
  for (const CurvePoint& sum : curveSums_) {
    curve.push_back({static_cast<double>(sum.kept) / vectors, sum.loss / static_cast<double>(finished_ - bad_)});
  }
  return curve;
}

}  // namespace coppice
