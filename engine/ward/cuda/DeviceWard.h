#pragma once

#include <cstddef>
#include <cstdint>

namespace coppice {

/// A batch of equally large distance matrices that is already on the card, with room for its results.
struct DeviceBatch {
  const float* distances;
  std::int64_t sets;
  std::int32_t rows;
  std::int32_t clusters;
  double* trees;
  std::int32_t* labels;
  std::int32_t* counts;
};

[[nodiscard]] std::size_t deviceWorkspaceBytes(std::int64_t sets, std::int32_t rows);

/// Links and cuts the batch in the order of `stream`. The caller has checked the sizes. Throws `Error`.
void linkOnDevice(const DeviceBatch& batch, void* workspace, void* stream);

}  // namespace coppice
