#include "pipeline/score/ReportFiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "tree/CutText.h"

namespace coppice {
namespace {

std::string cellOf(const std::optional<double>& number) {
  return number ? fmt::format("{}", *number) : "";
}

std::string rowOf(const CutQuality& quality) {
  const std::optional<Interval>& change = quality.ndcgChange;
  return fmt::format("{},{},{},{},{},{},{}\n", quality.cut ? textOf(*quality.cut) : "unpooled", quality.vectors,
                     quality.bytes, cellOf(quality.ndcg), quality.overlap, cellOf(quality.recall),
                     change ? fmt::format("{},{}", change->low, change->high) : ",");
}

}  // namespace

std::string csvOf(const ScoreReport& report) {
  std::string text = "cut,vectors,bytes,ndcg,overlap,recall,ndcg_change_interval_low,ndcg_change_interval_high\n";
  text += rowOf(report.unpooled);
  for (const CutQuality& quality : report.cuts) text += rowOf(quality);
  return text;
}

std::optional<std::string> unfitForRun(std::span<const std::string> names) {
  for (std::size_t set = 0; set < names.size(); ++set) {
    if (names[set].empty()) return fmt::format("set {} has an empty name", set);
    if (std::ranges::any_of(names[set], [](unsigned char letter) { return letter <= ' '; })) {
      return fmt::format(R"(set {} ("{}") has a space in its name)", set, names[set]);
    }
  }
  return std::nullopt;
}

std::string trecRunOf(const Search& search, const ScoreReport& report, std::size_t cut) {
  const std::string tag = "coppice:" + textOf(*report.cuts[cut].cut);
  std::string text;
  for (std::int32_t query = 0; query < search.queries.size(); ++query) {
    std::int32_t rank = 0;
    for (const Hit& hit : report.rankings.at(1 + cut, query)) {
      // trec_eval ranks by the scores, so they keep every digit. Not every reader takes an empty document's "-inf".
      const float score = std::max(hit.score, std::numeric_limits<float>::lowest());
      text += fmt::format("{} Q0 {} {} {} {}\n", search.queries.names[query], search.documents[hit.set], ++rank, score,
                          tag);
    }
  }
  return text;
}

}  // namespace coppice
