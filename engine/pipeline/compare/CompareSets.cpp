#include "pipeline/compare/CompareSets.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <utility>

#include "pipeline/LinkSets.h"

namespace coppice {

void compareSets(const Source& source, const TreesBySet& theirs, const Recipe& recipe, const EngineOptions& engine,
                 const std::function<void(const ComparedSet&)>& deliver, const Progress& progress) {
  std::vector<SetIndex> sets;
  for (const auto& [set, tree] : theirs) sets.push_back(set);
  SetQueue queue(std::move(sets));
  Linker linker(engine, workloadOf(source));
  tbb::task_arena arena(engine.threads > 0 ? engine.threads : static_cast<int>(tbb::task_arena::automatic));

  const auto compareBatch = [&](LinkedBatch& batch) {
    std::vector<ComparedSet> compared(batch.sets.size());
    const auto compareOne = [&](std::size_t i) {
      LinkedSet& ours = batch.results[i];
      compared[i] = {batch.sets[i], std::nullopt, std::move(ours.fault), std::move(ours.warnings)};
      if (!compared[i].fault.empty()) return;
      compared[i].comparison =
          compareTrees(ours.tree, *theirs.at(batch.sets[i]), batch.vectors[i], recipe, {progress.stop});
    };
    arena.execute([&] { tbb::parallel_for(std::size_t{0}, compared.size(), compareOne); });
    for (const ComparedSet& set : compared) deliver(set);
  };
  linkSets(source, queue, linker, {recipe, std::nullopt}, compareBatch, progress);
}

}  // namespace coppice
