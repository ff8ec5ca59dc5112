#include "pipeline/compare/CompareSets.h"

#include <utility>

#include "ward/Parallel.h"

namespace coppice {

Comparisons compareSets(const Source& source, const TreesBySet& theirs, const FileJob& job, const Progress& progress) {
  std::vector<SetIndex> sets;
  for (const auto& [set, tree] : theirs) sets.push_back(set);
  SetQueue queue(std::move(sets));
  Linker linker(job.engine, workloadOf(source));

  Comparisons comparisons;
  std::int64_t warnings = 0;
  const auto compareBatch = [&](LinkedBatch& batch) {
    dropBadSets(source, batch, job);
    std::vector<Comparison> found(batch.sets.size());
    const auto compareSet = [&](std::size_t i) {
      found[i] =
          compareTrees(batch.results[i].tree, *theirs.at(batch.sets[i]), batch.vectors[i], job.recipe, {progress.stop});
    };
    withThreads(job.engine.threads, [&] { replayEach(batch, compareSet); });
    for (std::size_t i = 0; i < found.size(); ++i) {
      comparisons[batch.sets[i]] = found[i];

      for (const std::string& warning : batch.results[i].warnings) {
        if (++warnings <= mostWarnings) job.warn(faultOf(source, batch.sets[i], warning));
      }
    }
  };
  linkSets(source, queue, linker, {job.recipe, std::nullopt}, compareBatch, progress);
  return comparisons;
}

}  // namespace coppice
