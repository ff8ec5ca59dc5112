#include "pipeline/CutTrees.h"

#include "compute/Parallel.h"
#include "pipeline/BatchBudget.h"

namespace coppice {
namespace {

LinkedSet cutSet(const Source& source, const SetTree& stored, const CutJob& job) {
  const Linkage& tree = *stored.tree;
  const std::int64_t rows = source.rows(stored.set);
  const auto protectedRows = static_cast<std::int32_t>(std::min<std::int64_t>(job.recipe.protect, rows));
  if (tree.leaves + protectedRows != rows) {
    throw Error("{} has {} rows, but its tree has {} leaves.", source.placeOf(stored.set), rows, tree.leaves);
  }
  const Cut cut = cutBy(tree, job.cut);
  return {tree, rowLabels(leafLabels(tree, cut), protectedRows), protectedRows + cut.clusters};
}

}  // namespace

void cutTrees(const Source& source, std::span<const SetTree> trees, const CutJob& job,
              const std::function<void(LinkedBatch&)>& deliver, const Progress& progress) {
  SetQueue queue(setsOf(trees));
  LinkedBatch batch;
  SetBatch read;
  for (std::size_t done = 0; done < trees.size(); done += batch.sets.size()) {
    progress.report(static_cast<double>(done) / static_cast<double>(trees.size()));
    batch.sets = queue.take(BatchBudget(source, BatchBudget::mostBytes / 4));
    batch.results.resize(batch.sets.size());
    forEach(std::ssize(batch.sets), 1,
            [&](std::int64_t i) { batch.results[i] = cutSet(source, trees[done + i], job); });
    if (job.readsVectors) {
      source.read(batch.sets, job.recipe.metric, read);
      batch.vectors = read.sets;
    }
    deliver(batch);
  }
}

std::vector<SetIndex> setsOf(std::span<const SetTree> trees) {
  std::vector<SetIndex> sets(trees.size());
  std::ranges::transform(trees, sets.begin(), &SetTree::set);
  return sets;
}

std::vector<SetTree> treesOf(const StoredResult& result) {
  std::vector<SetTree> trees(result.sets.size());
  for (std::size_t i = 0; i < trees.size(); ++i) trees[i] = {result.sets[i], &result.trees[i]};
  return trees;
}

}  // namespace coppice
