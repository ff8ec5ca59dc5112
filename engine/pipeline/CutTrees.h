#pragma once

#include "pipeline/Export.h"
#include "pipeline/LinkSets.h"

namespace coppice {

struct CutJob {
  /// What the trees were made with.
  Recipe recipe;
  CutRule cut;
  /// Without it the batches have no vectors.
  bool readsVectors = false;
};

/// What `linkSets` does, for trees that are there already: it cuts them and hands them to `deliver` batch by batch.
void cutTrees(const Source& source, std::span<const SetTree> trees, const CutJob& job,
              const std::function<void(LinkedBatch&)>& deliver, const Progress& progress);

[[nodiscard]] std::vector<SetIndex> setsOf(std::span<const SetTree> trees);
[[nodiscard]] std::vector<SetTree> treesOf(const StoredResult& result);

}  // namespace coppice
