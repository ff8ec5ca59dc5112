#pragma once

#include <memory>

#include "score/ScoreBackend.h"

namespace coppice {

/// It works on the threads of its caller's arena. The task must outlive it.
[[nodiscard]] std::unique_ptr<ScoreBackend> openCpuScoreBackend(const ScoreTask& task);

}  // namespace coppice
