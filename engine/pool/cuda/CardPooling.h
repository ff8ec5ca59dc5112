#pragma once

#include "pool/PoolSets.h"
#include "pool/Sizes.h"

namespace coppice {

/// A bad set is no exception here, so that it cannot be taken for a failure of the card.
struct CardPooled {
  /// They mean nothing if any set has a fault.
  void* vectors = nullptr;
  std::vector<std::int64_t> offsets{0};
  std::vector<Findings> findings;
};

/// Pools sets in card memory into card memory.
[[nodiscard]] CardPooled poolCardSets(std::span<const SetView> sets, const PoolJob& job, std::int32_t* labels,
                                      const CardCall& call);

/// Pools sets in host memory into host memory, by way of a card that has been started. The job has no budget.
[[nodiscard]] CardPooled poolThroughCard(int device, std::span<const SetView> sets, const PoolJob& job,
                                         const std::function<void*(std::size_t)>& allocate, std::int32_t* labels,
                                         const Progress& progress);

}  // namespace coppice
