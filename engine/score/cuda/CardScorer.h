#pragma once

#include "score/ScoreBackend.h"
#include "score/cuda/Steps.h"
#include "ward/cuda/CardLinking.h"

namespace coppice::cuda::scoring {

/// Holds a task's queries on the current card, and scores documents there, a chunk at a time.
class CardScorer {
public:
  /// What it allocates must last as long as it does. Throws `Error` for more than `mostCuts` cuts.
  CardScorer(const ScoreTask& task, const CardCall& call);

  /// Calls `use` for each chunk once its scores are queued on the stream. The next chunk overwrites them. It allocates
  /// once, and that memory is free again when the stream has finished. Throws `Cancelled` or `Error`.
  void score(std::span<const CardDocument> documents, const CardCall& call,
             const std::function<void(const Chunk&)>& use) const;

  /// The totals of all that was scored, in card memory.
  [[nodiscard]] const Tally* tally() const { return tally_; }

private:
  /// A run of documents, and the room that they need.
  struct Extent {
    std::int64_t first = 0;
    std::int32_t documents = 0;
    std::int32_t longest = 0;
    std::int64_t steps = 0;
    std::int64_t sumRows = 0;
  };

  [[nodiscard]] Chunk layOut(const Extent& extent, Carver& memory) const;
  [[nodiscard]] std::size_t bytesFor(const Extent& extent) const;
  /// Divides the documents into chunks, and gives each its places in its chunk.
  [[nodiscard]] std::vector<Extent> divide(std::span<PlacedDocument> documents) const;

  /// A chunk of no documents.
  Chunk blank_;
  QueryTiles tiles_;
  Tally* tally_ = nullptr;
};

}  // namespace coppice::cuda::scoring
