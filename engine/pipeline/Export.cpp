#include "pipeline/Export.h"

#include <tbb/parallel_for.h>

#include "pipeline/BatchBudget.h"
#include "pipeline/Writer.h"

namespace coppice {
namespace {

LinkedSet cutSet(const Source& source, const SetTree& stored, const ExportJob& job) {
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

void exportTrees(const Source& source, std::span<const SetTree> trees, const ExportJob& job, const Progress& progress) {
  std::vector<SetIndex> sets(trees.size());
  std::ranges::transform(trees, sets.begin(), &SetTree::set);
  const auto writer = openWriter(source, sets, job.recipe, job.output);

  SetQueue queue(std::move(sets));
  LinkedBatch batch;
  SetBatch read;
  for (std::size_t done = 0; done < trees.size(); done += batch.sets.size()) {
    progress.report(static_cast<double>(done) / static_cast<double>(trees.size()));
    batch.sets = queue.take(BatchBudget(source, BatchBudget::mostBytes / 4));
    batch.results.resize(batch.sets.size());
    tbb::parallel_for(std::size_t{0}, batch.sets.size(),
                      [&](std::size_t i) { batch.results[i] = cutSet(source, trees[done + i], job); });
    if (job.output.format == OutputFormat::PooledHdf5) {
      source.read(batch.sets, job.recipe.metric, read);
      batch.vectors = read.sets;
    }
    writer->write(batch);
  }
  writer->close({source.origin(), job.recipe, job.cut, job.engine, {}, job.output.pooling.lengthPower == 1});
  progress.report(1);
  writer->commit();
}

}  // namespace coppice
