#pragma once

#include <span>

#include "core/Progress.h"
#include "score/Search.h"
#include "tree/Cut.h"

namespace coppice {

/// One set with its tree, both borrowed. The rows before the tree's leaves are the protected ones.
struct Document {
  SetIndex set = 0;
  SetView vectors;
  const Linkage* tree = nullptr;

  [[nodiscard]] std::int32_t protectedRows() const { return vectors.rows - tree->leaves; }
};

/// What to score. The search must outlive whatever is given the task.
struct ScoreTask {
  const Search& search;
  std::vector<CutRule> cuts;
  /// Each cluster's mean, a protected row too, is divided by its length to this power. Unpooled rows stay as stored.
  double lengthPower = 0;

  /// Level 0 is the unpooled corpus, and level 1 + i is cut i.
  [[nodiscard]] std::int64_t levels() const { return std::ssize(cuts) + 1; }
};

/// A processor that computes MaxSim for the task that it was opened with. It is used by one thread at a time.
class ScoreBackend {
public:
  virtual ~ScoreBackend() = default;

  /// Fills `scores`, which is `[documents][levels][queries]`. Every document has a row or more, all of them finite,
  /// and its scores depend on that document alone. Throws `Cancelled`, or `Error` when the processor fails.
  virtual void score(std::span<const Document> documents, float* scores, const Progress& progress) = 0;
};

}  // namespace coppice
