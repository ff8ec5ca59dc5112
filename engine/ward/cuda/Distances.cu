#include "compute/cuda/Runtime.h"
#include "ward/cuda/Distances.h"
#include "ward/cuda/Tile.cuh"

namespace coppice::cuda {
namespace {

template <Geometry Kind>
__device__ float distanceFrom(float sum) {
  return Kind == Geometry::Cosine ? fminf(fmaxf(1 - sum, 0), 2) : sqrtf(sum);
}

/// A block computes one tile on or below the diagonal and writes it on both sides.
template <Geometry Kind>
__global__ void __launch_bounds__(tileThreads) fillTiles(const Batch batch, const Points points, float* distances) {
  const std::int64_t set = blockIdx.x;
  const int rows = batch.rowsOf(set);
  const int top = blockIdx.z * tileRows;
  const int left = blockIdx.y * tileRows;
  if (left > top || top >= rows) return;

  const float* own = points.values + set * batch.capacity * points.width;
  const auto rowsFrom = [&](int first) {
    return [=](int row) { return own + std::int64_t{min(first + row, rows - 1)} * points.width; };
  };
  const Tile<Kind> tile(rowsFrom(top), rowsFrom(left), points.width);

  __shared__ float block[tileRows][tileRows + 1];
#pragma unroll
  for (int i = 0; i < tile.share; ++i) {
#pragma unroll
    for (int j = 0; j < tile.share; ++j) block[tile.rowOf(i)][tile.columnOf(j)] = distanceFrom<Kind>(tile.sums[i][j]);
  }
  __syncthreads();

  const std::int64_t stride = paddedWidth(batch.capacity);
  float* matrix = distances + set * batch.capacity * stride;
  const int across = threadIdx.x % tileRows;
  for (int down = threadIdx.x / tileRows; down < tileRows; down += tileThreads / tileRows) {
    if (top + down < rows && left + across < rows) matrix[(top + down) * stride + left + across] = block[down][across];
    if (left < top && top + across < rows) matrix[(left + down) * stride + top + across] = block[across][down];
  }
}

}  // namespace

void computeDistances(const Batch& batch, const Points& points, Geometry geometry, float* distances,
                      cudaStream_t stream) {
  const auto kernel = geometry == Geometry::Cosine ? fillTiles<Geometry::Cosine> : fillTiles<Geometry::Euclidean>;
  const auto tiles = static_cast<unsigned>(divideUp(batch.capacity, tileRows));
  kernel<<<dim3(batch.sets, tiles, tiles), tileThreads, 0, stream>>>(batch, points, distances);
  check(cudaGetLastError(), "start computing distances");
}

}  // namespace coppice::cuda
