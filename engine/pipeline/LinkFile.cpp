#include "pipeline/LinkFile.h"

#include <tbb/parallel_for.h>

#include "io/OutputFile.h"
#include "pipeline/Writer.h"
#include "tree/compare/Replay.h"

namespace coppice {
namespace {

/// A corpus can give the same warning for every set.
constexpr std::int64_t mostWarnings = 10;

std::string sentenceOn(const Source& source, SetIndex set, std::string_view cause) {
  if (cause.ends_with('.')) cause.remove_suffix(1);
  return fmt::format("{}{} {}.", source.placeOf(set), cause.starts_with("row ") ? "," : ":", cause);
}

[[noreturn]] void failOnBadSet(const Source& source, SetIndex set, std::string_view cause) {
  throw Error("{} Use --skip-bad to leave such sets out.", sentenceOn(source, set, cause));
}

std::vector<std::unique_ptr<Writer>> openWriters(const Source& source, std::span<const SetIndex> sets,
                                                 const FileJob& job) {
  std::vector<std::unique_ptr<Writer>> writers;
  for (const Output& output : job.outputs) {
    for (const Output& earlier : std::span(job.outputs).first(writers.size())) {
      if (isSameFile(earlier.path, output.path)) throw Error("{} is named for two outputs.", output.path.string());
    }
    writers.push_back(openWriter(source, sets, job.settings.recipe, output));
  }
  return writers;
}

void verify(const Source& source, const LinkedBatch& batch, const Recipe& recipe, const std::stop_token& stop) {
  const auto verifySet = [&](std::size_t i) {
    const auto row = verifyWard(batch.results[i].tree, batch.vectors[i].leaves(recipe), recipe.metric, {stop});
    if (!row) return;
    throw VerifyFailed("{}: merge {} of its tree fails the float64 replay, so nothing was written. It came from {}.",
                       source.placeOf(batch.sets[i]), *row, batch.engine.name);
  };
  replayEach(batch, verifySet);
}

}  // namespace

void Screening::screen(LinkedBatch& batch) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < batch.sets.size(); ++i) {
    if (const std::string& fault = batch.results[i].fault; !fault.empty()) {
      if (!job_.settings.skipBad) failOnBadSet(source_, batch.sets[i], fault);
      job_.warn(sentenceOn(source_, batch.sets[i], fault) + " It is left out.");
      continue;
    }
    for (const std::string& warning : batch.results[i].warnings) {
      if (++warnings_ <= mostWarnings) job_.warn(sentenceOn(source_, batch.sets[i], warning));
    }
    batch.sets[kept] = batch.sets[i];
    batch.vectors[kept] = batch.vectors[i];
    std::swap(batch.results[kept++], batch.results[i]);
  }
  batch.sets.resize(kept);
  batch.vectors.resize(kept);
  batch.results.resize(kept);
}

void Screening::finish() const {
  if (warnings_ <= mostWarnings) return;
  job_.warn(fmt::format("{} not shown.", countOf(warnings_ - mostWarnings, "more warning")));
}

void replayEach(const LinkedBatch& batch, const std::function<void(std::size_t)>& replaySet) {
  const auto isLarge = [&](std::size_t i) { return batch.vectors[i].rows > 4096; };
  tbb::parallel_for(std::size_t{0}, batch.sets.size(), [&](std::size_t i) {
    if (!isLarge(i)) replaySet(i);
  });
  for (std::size_t i = 0; i < batch.sets.size(); ++i) {
    if (isLarge(i)) replaySet(i);
  }
}

FileSummary linkFile(const Source& source, const FileJob& job, const Progress& progress) {
  const auto [shard, shards] = job.shard;
  std::vector<SetIndex> sets = setRange(source.size() * shard / shards, source.size() * (shard + 1) / shards);
  const auto writers = openWriters(source, sets, job);
  Linker linker(job.settings.engine, workloadOf(source, job.settings.recipe.metric));
  // What the shapes rule out is refused now, and not after the sets before it.
  for (const SetIndex set : job.settings.skipBad ? std::span<SetIndex>() : sets) {
    if (const auto refusal = refusalOf(source, set, linker, job.settings.recipe)) failOnBadSet(source, set, *refusal);
  }

  FileSummary summary{.skipped = std::ssize(sets)};
  Screening screening(source, job);
  const auto deliver = [&](LinkedBatch& batch) {
    screening.screen(batch);
    for (std::size_t i = 0; i < batch.sets.size(); ++i) {
      summary.rows += batch.vectors[i].rows;
      summary.clusters += batch.results[i].count;
    }
    summary.sets += std::ssize(batch.sets);
    if (job.verify) verify(source, batch, job.settings.recipe, progress.stop);
    for (const auto& writer : writers) writer->write(batch);
  };
  SetQueue queue(std::move(sets));
  linkSets(source, queue, linker, {job.settings.recipe, job.settings.cut}, deliver, progress);
  screening.finish();
  summary.skipped -= summary.sets;
  summary.engine = linker.status();

  for (std::size_t i = 0; i < writers.size(); ++i) {
    writers[i]->close({source.origin(), job.settings.recipe, job.settings.cut, summary.engine.name, job.shard,
                       job.outputs[i].pooling.lengthPower == 1});
  }
  progress.throwIfCancelled();
  for (const auto& writer : writers) writer->commit();
  return summary;
}

}  // namespace coppice
