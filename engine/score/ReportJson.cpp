#include <nlohmann/json.hpp>

#include "score/Report.h"
#include "tree/CutText.h"

namespace coppice {
namespace {

using Json = nlohmann::ordered_json;

Json orNull(const std::optional<double>& number) {
  return number ? Json(*number) : Json();
}

Json entryOf(const CutQuality& quality) {
  Json entry;
  if (quality.cut) entry["cut"] = textOf(*quality.cut);
  entry["vectors"] = quality.vectors;
  entry["bytes"] = quality.bytes;
  entry["ndcg"] = orNull(quality.ndcg);
  entry["overlap"] = quality.overlap;
  entry["recall"] = orNull(quality.recall);
  const std::optional<Interval>& change = quality.ndcgChange;
  if (quality.cut) entry["ndcg_change_interval"] = change ? Json::array({change->low, change->high}) : Json();
  return entry;
}

}  // namespace

std::string jsonOf(const ScoreReport& report) {
  Json json{{"queries", report.rankings.queries},
            {"judged", report.judged},
            {"top", report.top},
            {"estimate", report.isEstimate},
            {"unpooled", entryOf(report.unpooled)},
            {"cuts", Json::array()}};
  for (const CutQuality& quality : report.cuts) json["cuts"].push_back(entryOf(quality));
  return json.dump();
}

}  // namespace coppice
