// The CUDA back end of a build that had no CUDA Toolkit.
#include "compute/cuda/NoToolkit.h"
#include "ward/cuda/CardLinking.h"
#include "ward/cuda/CudaBackend.h"
#include "ward/cuda/DeviceWard.h"

namespace coppice {

std::unique_ptr<Processor> openCudaBackend(int /*device*/, const cuda::Tuning& /*tuning*/) {
  refuseWithoutToolkit();
}

std::size_t deviceWorkspaceBytes(std::int64_t /*sets*/, std::int32_t /*rows*/) {
  return 0;
}

void linkOnDevice(const MatrixBatch& /*batch*/, void* /*workspace*/, void* /*stream*/) {
  refuseWithoutToolkit();
}

std::vector<CardOutcome> linkOnCard(std::span<const SetView> /*sets*/, const Recipe& /*recipe*/, const CutRule& /*cut*/,
                                    const CardForest& /*forest*/, const CardCall& /*call*/,
                                    const std::function<void()>& /*beforeWaiting*/) {
  refuseWithoutToolkit();
}

void fetchBytes(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/, const CardCall& /*call*/) {
  refuseWithoutToolkit();
}

void requireOnCard(const char* /*name*/, const void* /*array*/) {
  refuseWithoutToolkit();
}

}  // namespace coppice
