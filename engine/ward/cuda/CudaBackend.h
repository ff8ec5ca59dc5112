#pragma once

#include <memory>

#include "ward/Backend.h"
#include "ward/cuda/Tuning.h"

namespace coppice {

/// Starts CUDA on one card. Throws an `Error` that gives the reason where there is no usable one.
[[nodiscard]] std::unique_ptr<Backend> openCudaBackend(int device, const cuda::Tuning& tuning = {});

}  // namespace coppice
