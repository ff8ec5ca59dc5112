#include <cfloat>

#include "ward/cuda/RowProducts.h"

namespace coppice::cuda {
namespace {

constexpr int side = 32;
constexpr int rowsPerThread = 4;
constexpr int productThreads = side * side / rowsPerThread;

/// A matrix that may be read transposed.
struct Factor {
  const double* values;
  int rows;
  std::int64_t rowStep;
  std::int64_t termStep;

  /// Copies `side` terms of `side` rows, with zeros past the ends.
  __device__ void copy(double (&tile)[side][side + 1], int firstRow, int firstTerm, int terms) const {
    for (int i = threadIdx.x; i < side * side; i += productThreads) {
      const int row = termStep == 1 ? i / side : i % side;
      const int term = termStep == 1 ? i % side : i / side;
      const bool exists = firstRow + row < rows && firstTerm + term < terms;
      tile[row][term] = exists ? values[(firstRow + row) * rowStep + (firstTerm + term) * termStep] : 0;
    }
  }
};

/// Writes one tile of the products of each left row with each right row. All sums run in one order, so equal rows give
/// equal results.
__device__ void multiplyTile(const Factor& left, const Factor& right, int terms, int top, double* out, int stride) {
  __shared__ double leftTile[side][side + 1];
  __shared__ double rightTile[side][side + 1];
  const int firstColumn = blockIdx.y * side;
  if (top >= left.rows || firstColumn >= right.rows) return;
  const int row = threadIdx.x / side * rowsPerThread;
  const int column = threadIdx.x % side;
  double sums[rowsPerThread] = {};
  for (int first = 0; first < terms; first += side) {
    __syncthreads();
    left.copy(leftTile, top, first, terms);
    right.copy(rightTile, firstColumn, first, terms);
    __syncthreads();
    for (int term = 0; term < side; ++term) {
#pragma unroll
      for (int i = 0; i < rowsPerThread; ++i) sums[i] = fma(leftTile[row + i][term], rightTile[column][term], sums[i]);
    }
  }
#pragma unroll
  for (int i = 0; i < rowsPerThread; ++i) {
    if (top + row + i >= left.rows || firstColumn + column >= right.rows) continue;
    out[std::int64_t{top + row + i} * stride + firstColumn + column] = sums[i];
  }
}

__device__ double* rootOf(const RowProducts& job, std::int64_t set) {
  return job.roots + set * job.columns * job.columns;
}

__global__ void __launch_bounds__(productThreads) multiplyColumns(const Batch batch, const RowProducts job) {
  const std::int64_t set = blockIdx.x;
  if (batch.rowsOf(set) <= job.columns) return;
  const Factor transposed{job.leaves + set * batch.capacity * job.columns, job.columns, 1, job.columns};
  multiplyTile(transposed, transposed, batch.rowsOf(set), blockIdx.z * side, rootOf(job, set), job.columns);
}

/// Replaces XᵀX by the upper triangle U for which it is UᵀU (Cholesky), a row at a time.
__global__ void __launch_bounds__(productThreads) factorise(const Batch batch, const RowProducts job) {
  if (batch.rowsOf(blockIdx.x) <= job.columns) return;
  const auto at = [&, root = rootOf(job, blockIdx.x)](std::int64_t row, int column) -> double& {
    return root[row * job.columns + column];
  };
  for (int row = 0; row < job.columns; ++row) {
    const auto explained = [&](int column) {
      double sum = 0;
      for (int above = 0; above < row; ++above) sum = fma(at(above, row), at(above, column), sum);
      return sum;
    };
    // The nudge lets a singular XᵀX be factored.
    const double diagonal = sqrt(fmax(at(row, row) * (1 + 1e-12 * job.columns) - explained(row), DBL_MIN));
    for (int column = threadIdx.x; column < job.columns; column += productThreads) {
      if (column != row) at(row, column) = column > row ? (at(row, column) - explained(column)) / diagonal : 0;
    }
    __syncthreads();
    if (threadIdx.x == 0) at(row, row) = diagonal;
  }
}

/// The rows of XUᵀ lie as far apart as those of XXᵀ, and are narrower where there are more leaves than columns.
__global__ void __launch_bounds__(productThreads)
    multiplyRows(const Batch batch, const RowProducts job, int tilesPerSet) {
  const std::int64_t set = blockIdx.x / tilesPerSet;
  const Factor leaves{job.leaves + set * batch.capacity * job.columns, batch.rowsOf(set), job.columns, 1};
  const Factor right = leaves.rows <= job.columns ? leaves : Factor{rootOf(job, set), job.columns, job.columns, 1};
  const int stride = min(batch.capacity, job.columns);
  multiplyTile(leaves, right, job.columns, blockIdx.x % tilesPerSet * side, job.points + set * batch.capacity * stride,
               stride);
}

}  // namespace

void writeRowProducts(const Batch& batch, const RowProducts& products, cudaStream_t stream) {
  const auto across = static_cast<unsigned>(divideUp(std::min(batch.capacity, products.columns), side));
  const auto down = static_cast<int>(divideUp(batch.capacity, side));
  if (batch.capacity > products.columns) {
    multiplyColumns<<<dim3(batch.sets, across, across), productThreads, 0, stream>>>(batch, products);
    factorise<<<batch.sets, productThreads, 0, stream>>>(batch, products);
  }
  multiplyRows<<<dim3(batch.sets * down, across), productThreads, 0, stream>>>(batch, products, down);
  check(cudaGetLastError(), "start multiplying the rows");
}

}  // namespace coppice::cuda
