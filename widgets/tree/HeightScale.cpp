#include "widgets/tree/HeightScale.h"

#include <algorithm>
#include <cmath>

namespace coppice {
namespace {

/// The roundest number from `low` up to `high`.
double roundestBetween(double low, double high) {
  constexpr int mostDigits = 7;
  for (int digit = 0; digit < mostDigits; ++digit) {
    const double power = std::pow(10.0, std::floor(std::log10(high)) - digit);
    for (const double step : {5 * power, 2 * power, power, power / 2}) {
      const double candidate = std::ceil(low / step) * step;
      if (candidate <= high) return candidate;
    }
  }
  return high;
}

double roundStepAbove(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace

HeightScale::HeightScale(const Linkage& tree, Kind kind) : kind_(kind) {
  const auto raised = std::ranges::find_if(tree.merges, [](const Merge& merge) { return merge.height > 0; });
  if (raised != tree.merges.end()) {
    top_ = tree.merges.back().height;
    // With c at half the median height, the median merge of real tokens lies between a fifth and a half of the way up.
    knee_ = std::max(raised[(tree.merges.end() - raised) / 2].height / 2, top_ * 1e-6);
  }
  if (kind != Kind::Rank) return;
  distinct_.push_back(0);
  for (const Merge& merge : tree.merges) {
    if (merge.height > distinct_.back()) distinct_.push_back(merge.height);
  }
  if (distinct_.size() == 1) distinct_.push_back(top_);
}

double HeightScale::levelOf(double height) const {
  if (height <= 0) return 0;
  if (height >= top_) return 1;
  if (kind_ == Kind::Linear) return height / top_;
  if (kind_ == Kind::Log) return std::log1p(height / knee_) / std::log1p(top_ / knee_);
  const auto above = std::ranges::upper_bound(distinct_, height);
  const double rank = static_cast<double>(above - distinct_.begin()) - (*above - height) / (*above - above[-1]);
  return rank / static_cast<double>(distinct_.size() - 1);
}

double HeightScale::heightAt(double level) const {
  if (level <= 0) return 0;
  if (level >= 1) return top_;
  if (kind_ == Kind::Linear) return level * top_;
  if (kind_ == Kind::Log) return knee_ * std::expm1(level * std::log1p(top_ / knee_));
  const double rank = level * static_cast<double>(distinct_.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(rank), distinct_.size() - 2);
  return std::lerp(distinct_[below], distinct_[below + 1], rank - static_cast<double>(below));
}

std::vector<double> HeightScale::ticks(double gap) const {
  std::vector<double> heights{0};
  if (kind_ == Kind::Linear) {
    const double step = roundStepAbove(gap * top_);
    for (int i = 1; i * step <= top_; ++i) heights.push_back(i * step);
    return heights;
  }
  double level = gap;
  while (level < 1) {
    heights.push_back(roundestBetween(heightAt(level), heightAt(level + 1.4 * gap)));
    level = std::max(level, levelOf(heights.back())) + gap;
  }
  return heights;
}

QString nameOf(HeightScale::Kind kind) {
  if (kind == HeightScale::Kind::Linear) return "Linear heights";
  return kind == HeightScale::Kind::Log ? "Log heights" : "Rank heights";
}

HeightScale::Kind nextAfter(HeightScale::Kind kind) {
  if (kind == HeightScale::Kind::Linear) return HeightScale::Kind::Log;
  return kind == HeightScale::Kind::Log ? HeightScale::Kind::Rank : HeightScale::Kind::Linear;
}

}  // namespace coppice
