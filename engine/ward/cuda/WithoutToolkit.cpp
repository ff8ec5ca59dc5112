// The CUDA back end of a build that had no CUDA Toolkit.
#include "core/Error.h"
#include "ward/cuda/CudaBackend.h"
#include "ward/cuda/DeviceWard.h"

namespace coppice {
namespace {

[[noreturn]] void refuse() {
  throw Error("this build of Coppice was made without the CUDA Toolkit");
}

}  // namespace

std::unique_ptr<Backend> openCudaBackend(int /*device*/, const cuda::Tuning& /*tuning*/) {
  refuse();
}

std::size_t deviceWorkspaceBytes(std::int64_t /*sets*/, std::int32_t /*rows*/) {
  return 0;
}

void linkOnDevice(const MatrixBatch& /*batch*/, void* /*workspace*/, void* /*stream*/) {
  refuse();
}

}  // namespace coppice
