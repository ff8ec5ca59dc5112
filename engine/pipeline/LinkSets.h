#pragma once

#include "pipeline/SetQueue.h"
#include "ward/Linker.h"

namespace coppice {

/// Sets on their way from the file to whoever wants their trees. The three lists run in step.
struct LinkedBatch {
  std::vector<SetIndex> sets;
  /// A set that was refused or could not be read has its `fault`, like one that holds a NaN, and no vectors.
  std::vector<LinkedSet> results;
  /// Valid only during the call that is handed the batch.
  std::vector<SetView> vectors;
  /// What linked this batch. Ask this and not the linker, which is busy with the next.
  EngineStatus engine;
};

struct LinkJob {
  Recipe recipe;
  /// Without it no labels are made.
  std::optional<CutRule> cut;
};

/// The size of linking the whole file, for `Linker`'s choice of back end.
[[nodiscard]] Workload workloadOf(const Source& source, Metric metric);

/// Why the set cannot be linked, as far as its shape tells.
[[nodiscard]] std::optional<std::string> refusalOf(const Source& source, SetIndex set, const Linker& linker,
                                                   const Recipe& recipe);

/// Reads and links the queue's sets, and hands each batch to `deliver` on the calling thread, which may move the
/// results out. Meanwhile two threads of its own read and link the next batches. Batches start small, so that the first
/// comes at once, and grow to some tens of megabytes. Throws `Cancelled`, `Error`, or whatever `deliver` throws.
void linkSets(const Source& source, SetQueue& queue, Linker& linker, const LinkJob& job,
              const std::function<void(LinkedBatch&)>& deliver, const Progress& progress = {});

}  // namespace coppice
