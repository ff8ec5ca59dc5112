#pragma once

#include "ward/Prepare.h"
#include "ward/cuda/Batch.h"

namespace coppice::cuda {

/// Prepared rows on the card, with room for `capacity` rows for each set, padded with zeros to `width`, a multiple
/// of 4.
struct Points {
  float* values = nullptr;
  std::int32_t width = 0;
};

/// Fills each set's symmetric matrix, whose rows are `paddedWidth(batch.capacity)` apart.
void computeDistances(const Batch& batch, const Points& points, Geometry geometry, float* distances,
                      cudaStream_t stream);

}  // namespace coppice::cuda
