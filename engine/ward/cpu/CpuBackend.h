#pragma once

#include <memory>

#include "ward/Backend.h"
#include "ward/MatrixBatch.h"

namespace coppice {

/// The back end that every machine has. Call it inside `withThreads`, with the same number of threads.
[[nodiscard]] std::unique_ptr<Backend> openCpuBackend(int threads);

/// Links and cuts sets of one row or more. A set with a NaN or an infinity gets a tree of NaN, and -1 for its labels
/// and its count.
void linkOnHost(const MatrixBatch& batch, const std::stop_token& stop = {});

}  // namespace coppice
