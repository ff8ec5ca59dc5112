#pragma once

#include "ward/cuda/Distances.h"

namespace coppice::cuda {

/// Turns a group's leaves into float32 points or distances, as `prepare` does on the host.
struct Scaling {
  Scalar scalar = Scalar::Float32;
  Metric metric = Metric::Euclidean;
  /// If not null, the leaves are taken from here and not from the sets: `capacity` rows of `doubleColumns` each.
  const double* doubles = nullptr;
  std::int32_t doubleColumns = 0;
  /// Room for one number for each set.
  unsigned long long* largestBits = nullptr;
};

/// Scales each set so that squares do not overflow, and sets the batch's height factors to undo that. What is not
/// finite becomes 0, so that a bad set still gets a tree, which nobody reads.
void writeScaled(const Batch& batch, const Scaling& scaling, const Points& points, cudaStream_t stream);

}  // namespace coppice::cuda
