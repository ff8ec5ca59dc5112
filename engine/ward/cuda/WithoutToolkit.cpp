// The CUDA back end of a build that had no CUDA Toolkit.
#include "compute/cuda/NoToolkit.h"
#include "ward/cuda/CardLinking.h"
#include "ward/cuda/CudaBackend.h"
#include "ward/cuda/DeviceWard.h"
#include "ward/cuda/FetchSets.h"

namespace coppice {

std::unique_ptr<Backend> openCudaBackend(int /*device*/, const cuda::Tuning& /*tuning*/) {
  refuseWithoutToolkit();
}

std::size_t deviceWorkspaceBytes(std::int64_t /*sets*/, std::int32_t /*rows*/) {
  return 0;
}

void linkOnDevice(const MatrixBatch& /*batch*/, void* /*workspace*/, void* /*stream*/) {
  refuseWithoutToolkit();
}

std::vector<CardOutcome> linkOnCard(std::span<const SetView> /*sets*/, const Recipe& /*recipe*/, const CutRule& /*cut*/,
                                    CardForest /*forest*/, const CardCall& /*call*/,
                                    const AfterLabels& /*afterLabels*/) {
  refuseWithoutToolkit();
}

FetchedSets fetchSets(std::span<const SetView> /*sets*/, const CardCall& /*call*/) {
  refuseWithoutToolkit();
}

void fetchBytes(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/, const CardCall& /*call*/) {
  refuseWithoutToolkit();
}

void requireOnCard(const char* /*name*/, const void* /*array*/) {
  refuseWithoutToolkit();
}

}  // namespace coppice
