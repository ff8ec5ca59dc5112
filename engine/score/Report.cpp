#include "score/Report.h"

#include <algorithm>

#include "compute/Parallel.h"

namespace coppice {
namespace {

CutQuality measure(const Search& search, const Rankings& rankings, std::size_t level, std::int64_t bytesPerVector) {
  CutQuality quality{.vectors = rankings.vectors[level], .bytes = rankings.vectors[level] * bytesPerVector};
  double overlap = 0;
  double ndcg = 0;
  double recall = 0;
  double judged = 0;
  quality.queries.reserve(rankings.queries);
  for (std::int32_t query = 0; query < rankings.queries; ++query) {
    const QueryQuality& one =
        quality.queries.emplace_back(qualityOf(search, query, rankings.at(0, query), rankings.at(level, query)));
    overlap += one.overlap;
    ndcg += one.ndcg.value_or(0);
    recall += one.recall.value_or(0);
    judged += one.ndcg ? 1 : 0;
  }
  quality.overlap = overlap / rankings.queries;
  if (judged > 0) {
    quality.ndcg = ndcg / judged;
    quality.recall = recall / judged;
  }
  return quality;
}

void addIntervals(CutQuality& quality, const CutQuality& unpooled) {
  std::vector<double> overlapChanges;
  std::vector<double> ndcgChanges;
  for (std::size_t query = 0; query < quality.queries.size(); ++query) {
    const QueryQuality& after = quality.queries[query];
    overlapChanges.push_back(after.overlap - 1);
    if (after.ndcg) ndcgChanges.push_back(*after.ndcg - *unpooled.queries[query].ndcg);
  }
  quality.overlapChange = intervalOfMean(overlapChanges);
  if (quality.ndcg) quality.ndcgChange = intervalOfMean(ndcgChanges);
}

/// The never falling sequence that is nearest to the cuts' qualities, by pooling adjacent violators.
std::vector<double> isotonicQualities(std::span<const CutQuality* const> cuts) {
  struct Block {
    double mean;
    std::size_t count;
  };
  std::vector<Block> blocks;
  for (const CutQuality* cut : cuts) {
    Block block{cut->quality(), 1};
    for (; !blocks.empty() && blocks.back().mean > block.mean; blocks.pop_back()) {
      const auto [mean, count] = blocks.back();
      block = {(mean * count + block.mean * block.count) / (count + block.count), count + block.count};
    }
    blocks.push_back(block);
  }
  std::vector<double> fitted;
  for (const Block& block : blocks) fitted.insert(fitted.end(), block.count, block.mean);
  return fitted;
}

}  // namespace

ScoreReport reportOf(const Search& search, std::span<const CutRule> cuts, Rankings rankings, const VectorBytes& bytes) {
  ScoreReport report{.judged = static_cast<std::int32_t>(std::ranges::count_if(search.relevance, &Relevance::isJudged)),
                     .top = search.top,
                     .isEstimate = search.queries.areProbes(),
                     .unpooled = measure(search, rankings, 0, bytes.unpooled),
                     .cuts = std::vector<CutQuality>(cuts.size())};
  forEach(std::ssize(cuts), 1, [&](std::int64_t i) {
    report.cuts[i] = measure(search, rankings, 1 + i, bytes.pooled);
    report.cuts[i].cut = cuts[i];
    addIntervals(report.cuts[i], report.unpooled);
  });
  report.rankings = std::move(rankings);
  return report;
}

std::vector<const CutQuality*> cutsOfKind(const ScoreReport& report, CutRule::Kind kind) {
  std::vector<const CutQuality*> cuts;
  for (const CutQuality& quality : report.cuts) {
    if (quality.cut->kind == kind) cuts.push_back(&quality);
  }
  std::ranges::stable_sort(cuts, {}, [](const CutQuality* cut) { return std::pair(cut->vectors, cut->quality()); });
  return cuts;
}

const CutQuality* smallestCutKeeping(const ScoreReport& report, double share) {
  // Every cut keeps any share of nothing.
  if (report.unpooled.quality() <= 0) return nullptr;
  const CutQuality* smallest = nullptr;
  for (const auto kind : {CutRule::Kind::PoolFactor, CutRule::Kind::Height, CutRule::Kind::Clusters}) {
    const std::vector<const CutQuality*> cuts = cutsOfKind(report, kind);
    const std::vector<double> fitted = isotonicQualities(cuts);
    const auto holding = std::ranges::lower_bound(fitted, share * report.unpooled.quality());
    if (holding == fitted.end()) continue;
    const CutQuality* cut = cuts[holding - fitted.begin()];
    if (!smallest || cut->vectors < smallest->vectors) smallest = cut;
  }
  return smallest;
}

}  // namespace coppice
