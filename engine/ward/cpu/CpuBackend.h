#pragma once

#include <memory>

#include "ward/Backend.h"
#include "ward/MatrixBatch.h"

namespace coppice {

/// The back end that every machine has. It links on the caller's arena, which has `threads` threads.
[[nodiscard]] std::unique_ptr<Backend> openCpuBackend(int threads);

/// Links and cuts sets of one row or more on the caller's arena. A set with a NaN or an infinity gets the count -1.
void linkOnHost(const MatrixBatch& batch);

}  // namespace coppice
