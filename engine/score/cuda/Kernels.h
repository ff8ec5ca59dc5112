// The steps of scoring, in their order. Each queues its work on the stream and returns.
#pragma once

#include "score/cuda/Steps.h"

namespace coppice::cuda::scoring {

/// Fills the tiles' panels and units from the rows of all queries.
void packQueries(const SetView& rows, const QueryTiles& tiles, cudaStream_t stream);

/// Finds the nodes that stand at any cut, orders them into steps, and counts the vectors that each cut keeps.
void planSteps(const Chunk& chunk, Tally* tally, cudaStream_t stream);

/// Adds up the rows under each merge that a cut makes.
void sumClusters(const Chunk& chunk, cudaStream_t stream);

/// Fills the panels and scales of the planned steps. No document has more than `mostSteps`.
void packDocuments(const Chunk& chunk, std::int32_t mostSteps, cudaStream_t stream);

/// Fills `chunk.scores`. An empty document gets minus infinity, and one whose numbers or scores are not finite NaN.
void computeMaxSim(const Chunk& chunk, const QueryTiles& tiles, Tally* tally, cudaStream_t stream);

/// The best documents so far for each level and query.
struct BestKeys {
  std::int32_t queries = 0;
  std::int32_t depth = 0;
  /// `Names::places`
  std::int32_t* places = nullptr;
  /// `Queries::ownSets`, or null.
  std::int64_t* ownSets = nullptr;
  /// `[levels][queries][depth]`: falling `rankKey`s, and then zeros.
  std::uint64_t* keys = nullptr;
};

/// Merges the chunk's scores into the best so far.
void keepBest(const Chunk& chunk, const BestKeys& best, cudaStream_t stream);

}  // namespace coppice::cuda::scoring
