#include "run/Samples.h"

#include <deque>

#include "core/Error.h"
#include "core/Wording.h"
#include "pool/FindRotation.h"
#include "run/BatchBudget.h"
#include "run/CurveCuts.h"
#include "score/plaid/PlaidModel.h"

namespace coppice {
namespace {

/// Links a sample, and leaves its warnings to the pass over all sets. The CPU does it unless that is slow, because a
/// card rounds differently, and shards on different machines must agree to the last bit.
void linkSample(const Driver& driver, std::vector<SetIndex> sample, const LinkJob& job, const Deliver& deliver,
                const Progress& progress) {
  constexpr double mostSeconds = 10;
  const Corpus& corpus = driver.corpus();
  Workload workload;
  for (const SetIndex set : sample) workload.add(corpus.rows(set), corpus.rowType().columns, job.recipe.metric);
  DriverOptions options = driver.options();
  options.warn = DriverOptions().warn;
  if (corpus.onCard() != nullptr || workload.secondsOnOneThread() < mostSeconds) {
    options.engine.backend = BackendChoice::Cpu;
  }
  Driver(corpus, options).link(std::move(sample), job, deliver, {progress.stop});
}

/// A document that outlasts its batch.
struct KeptDocument {
  std::vector<std::byte> rows;
  Linkage tree;

  [[nodiscard]] Document keep(SetIndex set, const SetView& vectors, Linkage itsTree) {
    const std::size_t rowBytes = vectors.columns * bytesOf(vectors.scalar);
    for (std::int32_t row = 0; row < vectors.rows; ++row)
      rows.insert(rows.end(), vectors.row(row), vectors.row(row) + rowBytes);
    tree = std::move(itsTree);
    return {set, {rows.data(), vectors.scalar, vectors.rows, vectors.columns}, &tree};
  }
};

}  // namespace

void visitGoodSets(const Corpus& corpus, std::span<const SetIndex> sets,
                   const std::function<void(SetIndex, const SetView&)>& visit, const Progress& progress) {
  SetQueue queue({sets.begin(), sets.end()});
  SetBatch batch;
  for (std::vector<SetIndex> some; !(some = queue.take(BatchBudget(corpus, BatchBudget::mostBytes))).empty();) {
    progress.throwIfCancelled();
    try {
      corpus.read(some, Metric::Cosine, batch);
    } catch (const Error&) {
      if (corpus.isInMemory()) throw;
      for (std::size_t i = 0; some.size() > 1 && i < some.size(); ++i)
        visitGoodSets(corpus, {&some[i], 1}, visit, progress);
      continue;
    }
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (faultAsQuery(batch.sets[i]).empty()) visit(some[i], batch.sets[i]);
    }
  }
}

Rotation rotationOf(const Corpus& corpus, const Progress& progress) {
  if (corpus.rowType().columns > Rotation::mostColumns) {
    throw Error("{}: {} takes vectors of up to {} dimensions, and these have {}.", corpus.title(), optionText("rotate"),
                Rotation::mostColumns, corpus.rowType().columns);
  }
  constexpr std::int32_t mostRows = 1 << 15;
  const std::vector<SetIndex> sample = sampleOfSets(corpus.size());
  Queries rows;
  const auto take = [&](SetIndex /*set*/, const SetView& vectors) {
    rows.addEvenRows(vectors, mostRows / static_cast<std::int32_t>(sample.size()), {});
  };
  visitGoodSets(corpus, sample, take, progress);
  if (rows.size() == 0) throw Error("{}: there are no good vectors to find a rotation from.", corpus.title());
  const SetView all{rows.rows.data(), Scalar::Float32, static_cast<std::int32_t>(rows.offsets.back()), rows.columns};
  return findRotation({&all, 1});
}

std::vector<CutRule> curveCutsOf(const Driver& driver, const Recipe& recipe, const Progress& progress) {
  const Corpus& corpus = driver.corpus();
  std::vector<SetIndex> sample = sampleOfSets(corpus.size());
  Heights heights;
  if (CardSets* card = corpus.onCard()) {
    Driver(corpus, {}).listenTo([&](const auto& listener) { heights = card->heights(sample, recipe, listener); });
  } else {
    const auto take = [&](const LinkedBatch& batch) {
      for (std::size_t i = 0; i < batch.sets.size(); ++i)
        heights.add(batch.results[i].tree, corpus.rows(batch.sets[i]));
    };
    linkSample(driver, std::move(sample), {.recipe = recipe, .needsVectors = false}, take, progress);
  }
  return curveCuts(std::move(heights));
}

std::shared_ptr<const PlaidModel> plaidModelOf(const Driver& driver, const Recipe& recipe, const ScoreTask& task,
                                               const Progress& progress) {
  const Corpus& corpus = driver.corpus();
  const std::int64_t rows = corpus.rowsIn(setRange(0, corpus.size()));
  std::deque<KeptDocument> kept;
  std::vector<Document> sample;
  const auto keep = [&](LinkedBatch& batch) {
    for (std::size_t i = 0; i < batch.sets.size(); ++i) {
      sample.push_back(kept.emplace_back().keep(batch.sets[i], batch.vectors[i], std::move(batch.results[i].tree)));
    }
  };
  const SetIndex wanted = plaidSampleSets(corpus.size(), rows, task.search.queries.columns);
  linkSample(driver, sampleOfSets(corpus.size(), wanted), {recipe}, keep, progress);
  return trainPlaid(sample, rows, task, {progress.stop});
}

}  // namespace coppice
