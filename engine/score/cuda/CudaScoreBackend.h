#pragma once

#include <memory>

#include "score/ScoreBackend.h"

namespace coppice {

/// Scores documents from host memory on the card numbered `device`. The task must outlive the result. Throws `Error`
/// with the reason if the card cannot be used.
[[nodiscard]] std::unique_ptr<ScoreBackend> openCudaScoreBackend(const ScoreTask& task, int device);

}  // namespace coppice
