#pragma once

#include "ward/cuda/Batch.h"

namespace coppice::cuda {

/// What `cosineRowPoints` does on the host, for a group. Each array has equal room for every set.
struct RowProducts {
  /// The leaves X: `capacity` by `columns`.
  const double* leaves = nullptr;
  std::int32_t columns = 0;
  /// `columns` by `columns`; needed only where `capacity` is above `columns`.
  double* roots = nullptr;
  /// Points that lie as far apart as the rows of XXᵀ: `capacity` by `min(capacity, columns)`.
  double* points = nullptr;
};

void writeRowProducts(const Batch& batch, const RowProducts& products, cudaStream_t stream);

}  // namespace coppice::cuda
