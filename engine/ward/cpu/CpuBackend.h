#pragma once

#include <memory>

#include "ward/Backend.h"

namespace coppice {

/// The back end that every machine has. It links on the caller's arena, which has `threads` threads.
[[nodiscard]] std::unique_ptr<Backend> openCpuBackend(int threads);

/// A batch of equally large distance matrices that nobody has inspected, with room for its results.
struct HostBatch {
  const float* distances;
  std::int64_t sets;
  std::int32_t rows;
  std::int32_t clusters;
  double* trees;
  std::int32_t* labels;
  std::int32_t* counts;
};

/// Links and cuts sets of one row or more on the caller's arena. A set with a NaN or an infinity gets the count -1.
void linkOnHost(const HostBatch& batch);

}  // namespace coppice
