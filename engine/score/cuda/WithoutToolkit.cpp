// Scoring on the card, in a build that had no CUDA Toolkit.
#include "compute/cuda/NoToolkit.h"
#include "score/cuda/CardRanking.h"
#include "score/cuda/CudaScoreBackend.h"

namespace coppice {

std::unique_ptr<ScoreBackend> openCudaScoreBackend(const ScoreTask& /*task*/, int /*device*/) {
  refuseWithoutToolkit();
}

Rankings rankOnCard(const ScoreTask& /*task*/, std::span<const CardDocument> /*documents*/, std::int32_t /*depth*/,
                    const CardCall& /*call*/) {
  refuseWithoutToolkit();
}

}  // namespace coppice
