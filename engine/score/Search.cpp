#include "score/Search.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/Error.h"

namespace coppice {
namespace {

/// Some judgements of one kind that found no partner, and the name that was missing in the first.
struct Unmatched {
  std::int64_t count = 0;
  std::string_view example;

  void add(std::string_view name) {
    if (count++ == 0) example = name;
  }
};

/// Each pair of a query and a document once. Two files that were joined often repeat a pair, which is harmless.
std::vector<const Judgement*> distinctPairs(std::span<const Judgement> judgements, std::string_view origin) {
  std::vector<const Judgement*> pairs;
  for (const Judgement& judgement : judgements) pairs.push_back(&judgement);
  const auto pairOf = [](const Judgement* judgement) { return std::tie(judgement->query, judgement->document); };
  std::ranges::stable_sort(pairs, {}, pairOf);
  const auto repeats = std::ranges::unique(pairs, [&](const Judgement* a, const Judgement* b) {
    if (pairOf(a) != pairOf(b)) return false;
    if (a->grade == b->grade) return true;
    throw Error(R"({}: query "{}" has two grades for document "{}", {} and {}. Keep one of them.)", origin, a->query,
                a->document, a->grade, b->grade);
  });
  pairs.erase(repeats.begin(), repeats.end());
  // Back to the file's order, so that a message's example is the first one there.
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace

Names::Names(std::vector<std::string> names)
    : names_(std::move(names)), sorted_(names_.size()), places_(names_.size()) {
  std::iota(sorted_.begin(), sorted_.end(), 0);
  std::ranges::stable_sort(sorted_, {}, [this](std::int32_t set) -> std::string_view { return names_[set]; });
  for (std::int32_t place = 0; place < size(); ++place) places_[sorted_[place]] = place;
}

std::optional<SetIndex> Names::find(std::string_view name) const {
  const auto nameOf = [this](std::int32_t set) -> std::string_view { return names_[set]; };
  const auto found = std::ranges::lower_bound(sorted_, name, {}, nameOf);
  return found != sorted_.end() && nameOf(*found) == name ? std::optional<SetIndex>(*found) : std::nullopt;
}

std::optional<std::string> Names::repetition() const {
  const auto nameOf = [this](std::int32_t set) -> std::string_view { return names_[set]; };
  const auto first = std::ranges::adjacent_find(sorted_, {}, nameOf);
  if (first == sorted_.end()) return std::nullopt;
  return fmt::format(R"(sets {} and {} are both named "{}")", first[0], first[1], nameOf(*first));
}

std::optional<std::int32_t> Relevance::gradeOf(SetIndex set) const {
  const auto found = std::ranges::lower_bound(documents, set, {}, &Graded::set);
  return found != documents.end() && found->set == set ? std::optional(found->grade) : std::nullopt;
}

void Search::judge(std::span<const Judgement> judgements, std::string_view origin) {
  if (judgements.empty()) throw Error("{} holds no judgements.", origin);
  const std::vector<const Judgement*> pairs = distinctPairs(judgements, origin);
  const Names queryNames(queries.names);
  std::vector<Relevance> matched(queries.size());
  Unmatched noQuery;
  Unmatched noDocument;
  for (const Judgement* judgement : pairs) {
    const auto query = queryNames.find(judgement->query);
    if (!query) {
      noQuery.add(judgement->query);
      continue;
    }
    Relevance& entry = matched[*query];
    entry.isJudged = true;
    if (judgement->grade > 0) entry.idealGrades.push_back(judgement->grade);
    if (const auto set = documents.find(judgement->document)) {
      entry.documents.push_back({*set, judgement->grade});
    } else {
      noDocument.add(judgement->document);
    }
  }

  if (noQuery.count + noDocument.count == std::ssize(pairs)) {
    const bool ofDocuments = noDocument.count > 0;
    const std::vector<std::string>& ours = ofDocuments ? documents.all() : queries.names;
    throw Error(
        R"({0}: no judgement names a {1} that is here. It has ids like "{2}", but the {3} have names like "{4}". )"
        "Judgements find a set by its name, or by its number from 0 where sets have no names.",
        origin, ofDocuments ? "document" : "query", (ofDocuments ? noDocument : noQuery).example,
        ofDocuments ? "documents" : "queries", ours.empty() ? "" : ours.front());
  }
  const auto note = [&](const Unmatched& unmatched, std::string_view noun, std::string_view consequence) {
    if (unmatched.count == 0) return;
    notes.push_back(fmt::format(R"({}: {} of {} judgements name{} a {} that is not here, such as "{}". {})", origin,
                                unmatched.count, pairs.size(), unmatched.count == 1 ? "s" : "", noun, unmatched.example,
                                consequence));
  };
  note(noQuery, "query", "Such queries are left out.");
  note(noDocument, "document", "Such documents count as never found.");

  for (Relevance& entry : matched) {
    std::ranges::sort(entry.documents, {}, &Relevance::Graded::set);
    std::ranges::sort(entry.idealGrades, std::greater());
  }
  relevance = std::move(matched);
}

}  // namespace coppice
