#include "cli/CompareReport.h"

#include <nlohmann/json.hpp>

#include "cli/Console.h"
#include "tree/compare/Explanation.h"

namespace coppice {
namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(const Making& making) {
  return {
      {"metric", nameOf(making.recipe.metric)}, {"method", nameOf(making.method)}, {"protect", making.recipe.protect}};
}

std::string asJson(const Source& source, const Comparisons& comparisons, const Recipe& recipe) {
  Json sets = Json::array();
  for (const auto& [set, comparison] : comparisons) {
    sets.push_back({{"name", source.name(set)},
                    {"set", set},
                    {"verdict", nameOf(comparison.verdict)},
                    {"first_difference", comparison.firstDifference ? Json(*comparison.firstDifference) : Json()},
                    {"max_height_error", comparison.maxHeightError},
                    {"recipe", comparison.making ? jsonOf(*comparison.making) : Json()},
                    {"explanation", explain(comparison, recipe)}});
  }
  return Json{{"sets", sets}}.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string asText(const Source& source, const Comparisons& comparisons, const Recipe& recipe) {
  std::string text;
  VerdictTally tally;
  for (const auto& [set, comparison] : comparisons) {
    tally.add(comparison.verdict);
    if (comparison.verdict == Verdict::Identical) continue;
    text += fmt::format("{} is {}. {}", source.placeOf(set), nameOf(comparison.verdict), explain(comparison, recipe));
    if (const auto theirs = recipeToSwitchTo(comparison)) {
      text += fmt::format(" Try --metric {} --protect {}.", nameOf(theirs->metric), theirs->protect);
    }
    text += '\n';
  }
  return text + tally.text();
}

}  // namespace

void printComparisons(const Source& source, const Comparisons& comparisons, const Recipe& recipe, bool json) {
  hideProgress();
  fmt::print("{}\n", json ? asJson(source, comparisons, recipe) : printable(asText(source, comparisons, recipe)));
}

}  // namespace coppice
