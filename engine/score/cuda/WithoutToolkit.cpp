// Scoring on the card, in a build that had no CUDA Toolkit.
#include "core/Error.h"
#include "score/cuda/CudaScoreBackend.h"

namespace coppice {

std::unique_ptr<ScoreBackend> openCudaScoreBackend(const ScoreTask& /*task*/, int /*device*/) {
  throw Error("this build of Coppice was made without the CUDA Toolkit");
}

}  // namespace coppice
