// Pooling on the card, in a build that had no CUDA Toolkit.
#include "compute/cuda/NoToolkit.h"
#include "pool/cuda/CardPooling.h"

namespace coppice {

CardPooled poolCardSets(std::span<const SetView> /*sets*/, const PoolJob& /*job*/, std::int32_t* /*labels*/,
                        const CardCall& /*call*/) {
  refuseWithoutToolkit();
}

CardPooled poolThroughCard(int /*device*/, std::span<const SetView> /*sets*/, const PoolJob& /*job*/,
                           const std::function<void*(std::size_t)>& /*allocate*/, std::int32_t* /*labels*/,
                           const Progress& /*progress*/) {
  refuseWithoutToolkit();
}

}  // namespace coppice
