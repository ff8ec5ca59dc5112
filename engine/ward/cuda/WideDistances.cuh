#pragma once

#include "ward/cuda/Weights.cuh"

namespace coppice::cuda {

/// For 16-bit rows that are too wide for a `TensorStrip`: fills `distances`, which is `job.distances`. A set that fits
/// on chip gets its `Triangle` of weights in the place of its matrix.
void computeWideDistances(const MatrixJob& job, float* distances, cudaStream_t stream);

}  // namespace coppice::cuda
