#include "pipeline/score/ScorePart.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <map>

#include "compute/Parallel.h"
#include "io/containers/FileType.h"
#include "io/results/ResultFormat.h"
#include "io/results/ShardList.h"
#include "plan/PlanText.h"
#include "tree/ParseNumber.h"

namespace coppice {
namespace {

constexpr std::string_view partFormat = "coppice-scores";
constexpr std::int64_t partVersion = 1;

using Texts = std::vector<std::string>;

/// A part's datasets. The hits are `[levels][queries][depth]`, and a set of -1 stands for no document.
struct Part {
  std::map<std::string, Texts> texts;
  std::vector<std::int32_t> hitSets;
  std::vector<float> hitScores;
};

/// The lists of text that all parts of a run share, and what a difference in one means.
constexpr std::array<std::pair<const char*, const char*>, 10> sharedTexts{
    {{"documents", "documents"},
     {"query_names", "queries"},
     {"query_checksum", "queries"},
     {"judgements", "judgements"},
     {"own_sets", "options (--skip-own)"},
     {"search", "options (--top, or how the input is read)"},
     {"forms", "options (--dtype)"},
     {"repeated_form", "options (--dtype, or the cut)"},
     {"plan", "options (the metric, protected rows, cut, scaling or rotation)"},
     {"cuts", "cuts"}}};
constexpr std::array ownTexts{"shard", "source", "judgements_origin", "names", "vectors"};

template <typename Numbers>
std::uint32_t checksumOf(const Numbers& numbers, std::uint32_t before = 0) {
  return numbers.empty() ? before : libdeflate_crc32(before, numbers.data(), numbers.size() * sizeof(numbers[0]));
}

std::int64_t checksumOfPart(const Part& part) {
  std::uint32_t sum = checksumOf(part.hitSets, checksumOf(part.hitScores));
  for (const auto& [name, texts] : part.texts) {
    for (const std::string& text : texts) sum = checksumOf(text + '\n', sum);
  }
  return sum;
}

template <typename Range, typename Print>
Texts textsOf(const Range& values, const Print& print) {
  Texts texts;
  for (const auto& value : values) texts.emplace_back(print(value));
  return texts;
}

Texts numerals(const std::vector<std::int64_t>& numbers) {
  return textsOf(numbers, [](std::int64_t number) { return std::to_string(number); });
}

std::vector<std::int64_t> numbersIn(const Texts& texts) {
  std::vector<std::int64_t> numbers;
  for (const std::string& text : texts) numbers.push_back(parseNumber<std::int64_t>(text).value());
  return numbers;
}

Part readPart(const std::filesystem::path& path) {
  if (!isScorePart(path))
    throw Error("{} is not a part that score wrote with --shard, as the others are.", path.string());
  const Hdf5File file(path);
  if (const auto version = file.integerAttribute("format_version"); version > partVersion) {
    throw Error("{} has format version {}, which needs a newer Coppice.", path.string(), *version);
  }
  Part part;
  const auto readTexts = [&](const char* name) {
    const auto array = file.open(fmt::format("/{}", name));
    part.texts[name] = array->strings(0, array->size());
  };
  std::ranges::for_each(ownTexts, readTexts);
  for (const auto& [name, meaning] : sharedTexts) readTexts(name);
  for (const std::int64_t set : file.open("/hit_sets")->integers())
    part.hitSets.push_back(static_cast<std::int32_t>(set));
  for (const double score : file.open("/hit_scores")->doubles()) part.hitScores.push_back(static_cast<float>(score));
  if (file.integerAttribute("checksum") != checksumOfPart(part)) {
    throw Error("{} is damaged: it does not hold what was written. Delete it, and run that shard again.",
                path.string());
  }
  return part;
}

Origin sourceOf(const Part& part) {
  return originFromJson(part.texts.at("source").at(0)).value();
}

/// All but the hits and the counts of vectors.
MergedScores frameOf(const Part& part, std::vector<std::string> names, const std::string& place) {
  const auto& texts = part.texts;
  const std::vector<std::int64_t> search = numbersIn(texts.at("search"));
  MergedScores merged{sourceOf(part)};
  merged.search.documents = Names(std::move(names));
  merged.search.top = static_cast<std::int32_t>(search.at(0));
  merged.tally.plan = planOfJson(texts.at("plan").at(0), place);
  merged.tally.rowBytes = search.at(2);
  Queries& queries = merged.search.queries;
  queries.names = texts.at("query_names");
  queries.ownSets = numbersIn(texts.at("own_sets"));
  queries.probedSets = static_cast<std::int32_t>(search.at(1));
  std::vector<Judgement> judgements;
  const Texts& cells = texts.at("judgements");
  for (std::size_t i = 0; i < cells.size(); i += 3) {
    judgements.push_back({cells[i], cells.at(i + 1), parseNumber<std::int32_t>(cells.at(i + 2)).value()});
  }
  if (!judgements.empty()) merged.search.judge(std::move(judgements), texts.at("judgements_origin").at(0));
  for (const std::string& cut : texts.at("cuts")) merged.tally.cuts.push_back(parseCut(cut).value());
  for (const std::string& form : texts.at("forms")) merged.tally.forms.push_back(formNamed(form).value());
  merged.tally.repeatedForm = formNamed(texts.at("repeated_form").at(0));
  return merged;
}

/// A shard's best documents hold all that it has among the best of the whole.
void addHits(const Part& part, const Names& documents, Rankings& all) {
  const std::vector<std::int64_t> vectors = numbersIn(part.texts.at("vectors"));
  for (std::size_t i = 0; i < all.vectors.size(); ++i) all.vectors[i] += vectors.at(i);
  const std::int64_t lists = std::ssize(all.hits) / all.depth;
  const std::int64_t depth = std::ssize(part.hitSets) / lists;
  forEach(lists, 64, [&](std::int64_t list) {
    const std::span<Hit> best = std::span(all.hits).subspan(list * all.depth, all.depth);
    std::vector<std::uint64_t> keys;
    const auto offer = [&](const Hit& hit) {
      if (hit.set >= 0) keys.push_back(rankKey(hit.score, documents.places()[hit.set]));
    };
    std::ranges::for_each(best, offer);
    for (std::int64_t i = list * depth; i < (list + 1) * depth; ++i) offer({part.hitScores[i], part.hitSets[i]});
    std::ranges::sort(keys, std::greater());
    for (std::size_t i = 0; i < std::min(keys.size(), best.size()); ++i) best[i] = hitOf(keys[i], documents);
  });
}

}  // namespace

void writeScorePart(const std::filesystem::path& path, const Origin& source, const Shard& shard, const Search& search,
                    const Tally& tally) {
  const Queries& queries = search.queries;
  const Texts& names = search.documents.all();
  const SetIndex sets = search.documents.size();
  Part part{{{"shard", {textOf(shard)}},
             {"source", {originToJson(source)}},
             {"documents", {source.fingerprint, std::to_string(sets)}},
             {"names", Texts(names.begin() + shard.first(sets), names.begin() + shard.end(sets))},
             {"query_names", queries.names},
             {"query_checksum", numerals({checksumOf(queries.rows, checksumOf(queries.offsets))})},
             {"judgements", {}},
             {"judgements_origin", {search.judgementsOrigin}},
             {"own_sets", numerals(queries.ownSets)},
             {"search", numerals({search.top, queries.probedSets, tally.rowBytes})},
             {"plan", {jsonOf(tally.plan)}},
             {"forms", textsOf(tally.forms, [](Form form) { return nameOf(form); })},
             {"repeated_form", {std::string(tally.repeatedForm ? nameOf(*tally.repeatedForm) : "none")}},
             {"cuts", textsOf(tally.cuts, [](const CutRule& cut) { return textOf(cut); })},
             {"vectors", numerals(tally.rankings.vectors)}}};
  for (const auto& [query, document, grade] : search.judgements) {
    part.texts["judgements"].insert(part.texts["judgements"].end(), {query, document, std::to_string(grade)});
  }
  for (const Hit& hit : tally.rankings.hits) {
    part.hitSets.push_back(hit.set);
    part.hitScores.push_back(hit.score);
  }

  Hdf5Writer file(path, Hdf5Writer::Extent::Shard);
  file.setAttribute("format", std::string(partFormat));
  file.setAttribute("format_version", partVersion);
  file.setAttribute("checksum", checksumOfPart(part));
  for (const auto& [name, texts] : part.texts) {
    file.create(name, Hdf5Writer::Type::Text, std::ssize(texts));
    file.appendText(name, texts);
  }
  file.create("hit_sets", Hdf5Writer::Type::Int32, std::ssize(part.hitSets));
  file.append<std::int32_t>("hit_sets", part.hitSets);
  file.create("hit_scores", Hdf5Writer::Type::Float32, std::ssize(part.hitScores));
  file.append<float>("hit_scores", part.hitScores);
  file.close();
  file.commit();
}

bool isScorePart(const std::filesystem::path& path) {
  return typeOf(InputFile(path)) == FileType::Hdf5 && Hdf5File(path).textAttribute("format") == partFormat;
}

MergedScores mergeScoreParts(std::span<const std::filesystem::path> parts, const Progress& progress) {
  // Ties go by the names of all parts, so the hits wait for a second reading.
  const Part first = readPart(parts.front());
  std::vector<PlacedShard> shards;
  std::map<std::int32_t, Texts> namesOfShard;
  for (const std::filesystem::path& path : parts) {
    progress.throwIfCancelled();
    Part part = readPart(path);
    for (const auto& [name, meaning] : sharedTexts) {
      if (part.texts[name] == first.texts.at(name)) continue;
      throw Error("{} was scored with other {} than {}.", path.string(), meaning, parts.front().string());
    }
    // The fingerprint can miss a small edit, and no part knows the others' documents.
    if (sourceOf(part).modified != sourceOf(first).modified) {
      throw Error(
          "{} was scored with other documents than {}: they have another date. If they are a copy, make it with cp -p.",
          path.string(), parts.front().string());
    }
    shards.push_back({path.string(), parseShard(part.texts["shard"].at(0)).value()});
    namesOfShard[shards.back().shard.index] = std::move(part.texts["names"]);
  }
  requireEveryShardOnce(shards);

  Texts names;
  for (auto& [index, some] : namesOfShard) std::ranges::move(some, std::back_inserter(names));
  MergedScores merged = frameOf(first, std::move(names), parts.front().string());
  Rankings& all = merged.tally.rankings = {merged.search.queries.size(), rankingDepth};
  all.hits.assign((1 + merged.tally.forms.size() * merged.tally.cuts.size()) * all.queries * all.depth, {.set = -1});
  all.vectors.resize(1 + merged.tally.cuts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    progress.report(static_cast<double>(i) / static_cast<double>(parts.size()));
    addHits(readPart(parts[i]), merged.search.documents, all);
  }
  return merged;
}

}  // namespace coppice
