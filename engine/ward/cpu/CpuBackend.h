#pragma once

#include <memory>

#include "ward/Backend.h"

namespace coppice {

/// The back end that every machine has. It links on the caller's arena, which has `threads` threads.
[[nodiscard]] std::unique_ptr<Backend> openCpuBackend(int threads);

}  // namespace coppice
