#include "pipeline/BudgetCut.h"

namespace coppice {

StoredResult linkIntoMemory(const Source& source, const FileJob& job, EngineStatus& engine, const Progress& progress) {
  StoredResult result;
  const auto keep = [&](LinkedBatch& batch) {
    result.sets.insert(result.sets.end(), batch.sets.begin(), batch.sets.end());
    for (LinkedSet& set : batch.results) result.trees.push_back(std::move(set.tree));
  };
  engine = linkScreened(source, setRange(0, source.size()), job, std::nullopt, keep, progress);
  return result;
}

CutRule cutForBudget(const Source& source, const Budget& budget, const StoredResult& trees) {
  std::int64_t rows = 0;
  for (const SetIndex set : trees.sets) rows += source.rows(set);
  std::vector<double> heights;
  heights.reserve(rows);
  for (const Linkage& tree : trees.trees) {
    for (const Merge& merge : tree.merges) heights.push_back(merge.height);
  }
  return {CutRule::Kind::Height, heightForBudget(budget, heights, rows)};
}

}  // namespace coppice
