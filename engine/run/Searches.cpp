#include "run/Searches.h"

#include <algorithm>

#include "compute/Parallel.h"
#include "core/Error.h"
#include "run/BatchBudget.h"
#include "run/Samples.h"

namespace coppice {
namespace {

/// Real queries have lain between these two. Short probes hang on a few rows, which pooling blurs, and long ones cover
/// a whole document, which it hardly changes.
constexpr std::int32_t shortProbeRows = 2;
constexpr std::int32_t longProbeRows = 32;

Names namesOf(const Corpus& corpus) {
  std::vector<std::string> names(corpus.size());
  for (SetIndex set = 0; set < corpus.size(); ++set) names[set] = corpus.name(set);
  return Names(std::move(names));
}

Names distinctNamesOf(const Corpus& corpus) {
  Names names = namesOf(corpus);
  if (const auto repetition = names.repetition()) {
    throw Error("{}: {}. Rankings and judgements tell sets apart by name, so give each a name of its own.",
                corpus.title(), *repetition);
  }
  return names;
}

Queries readQueries(const Corpus& corpus, const Progress& progress) {
  const Names names = distinctNamesOf(corpus);
  Queries queries;
  SetQueue queue(setRange(0, corpus.size()));
  queries.reserve(corpus.rowsIn(setRange(0, corpus.size())) * corpus.rowType().columns);
  SetBatch batch;
  while (queries.size() < corpus.size()) {
    const std::vector<SetIndex> sets = queue.take(BatchBudget(corpus, BatchBudget::mostBytes));
    corpus.read(sets, Metric::Cosine, batch);
    std::vector<std::string> faults(sets.size());
    forEach(std::ssize(sets), 8, [&](std::int64_t i) { faults[i] = faultAsQuery(batch.sets[i]); });
    if (const auto fault = std::ranges::find_if_not(faults, &std::string::empty); fault != faults.end()) {
      throw Error("{}", corpus.sentenceOn(sets[fault - faults.begin()], *fault));
    }
    queries.add(batch.sets, std::span(names.all()).subspan(sets.front(), sets.size()));
    progress.report(static_cast<double>(queries.size()) / static_cast<double>(corpus.size()));
  }
  return queries;
}

/// Two adjacent rows from the middle, away from the markers at a document's ends.
SetView shortProbeOf(SetView set) {
  const std::int32_t rows = std::min(set.rows, shortProbeRows);
  set.data = set.row((set.rows - rows) / 2);
  set.rows = rows;
  return set;
}

}  // namespace

Search searchWithQueries(const Corpus& documents, const Corpus& queries, const Progress& progress) {
  if (queries.size() == 0) throw Error("{}: there are no queries to score.", queries.title());
  if (queries.size() > mostQueries) {
    throw Error("{}: {} queries are past the limit of {}. A few thousand give a tight bound.", queries.title(),
                queries.size(), mostQueries);
  }
  const std::int64_t columns = documents.rowType().columns;
  for (SetIndex query = 0; query < queries.size(); ++query) {
    const std::int64_t its = queries.columns(query, Metric::Cosine);
    if (its == columns || queries.rows(query) == 0) continue;
    const std::string cause =
        fmt::format("it has {} dimensions, but the documents have {}; embed both with the same model", its, columns);
    throw Error("{}", queries.sentenceOn(query, cause));
  }
  // Not in braces: gcc 12 destroys a nested aggregate twice if a later initialiser throws.
  Search search;
  search.documents = distinctNamesOf(documents);
  search.queries = readQueries(queries, progress);
  return search;
}

Search searchWithProbes(const Corpus& documents, const Progress& progress) {
  Search search;
  search.documents = namesOf(documents);
  Queries& probes = search.queries;
  Queries longProbes;
  const auto take = [&](SetIndex set, const SetView& vectors) {
    probes.addEvenRows(shortProbeOf(vectors), shortProbeRows, search.documents[set]);
    longProbes.addEvenRows(vectors, longProbeRows, {});
    probes.ownSets.push_back(set);
  };
  visitGoodSets(documents, sampleOfSets(documents.size()), take, progress);
  if (documents.size() < 2 || probes.size() == 0) {
    throw Error("{}: without queries, some sets must search for the others, but there are too few with good vectors.",
                documents.title());
  }
  probes.probedSets = probes.size();
  for (std::int32_t probe = 0; probe < probes.probedSets; ++probe) {
    probes.addEvenRows(longProbes[probe], longProbeRows, probes.names[probe]);
    probes.ownSets.push_back(probes.ownSets[probe]);
  }
  if (const auto repetition = search.documents.repetition()) {
    search.notes.push_back(fmt::format("{}: {}.", documents.title(), *repetition));
  }
  return search;
}

}  // namespace coppice
