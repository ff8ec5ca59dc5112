#pragma once

#include "score/Rankings.h"
#include "score/ScoreBackend.h"
#include "score/cuda/CardDocument.h"
#include "ward/cuda/CardLinking.h"

namespace coppice {

/// Ranks all of the search's documents, which are in card memory, and keeps the best `depth` for each query and level.
/// It waits for the stream. Throws `Cancelled`, `Error`, or `ScoreOverflow` for the first document whose numbers or
/// scores are not finite.
[[nodiscard]] Rankings rankOnCard(const ScoreTask& task, std::span<const CardDocument> documents, std::int32_t depth,
                                  const CardCall& call);

/// Copies of sets, in host memory.
struct FetchedSets {
  std::vector<SetView> sets;
  /// What `sets` point into.
  std::vector<double> storage;
};

/// Brings sets from card memory in one transfer, and waits for the stream.
[[nodiscard]] FetchedSets fetchSets(std::span<const SetView> sets, const CardCall& call);

}  // namespace coppice
