#include "score/cuda/Kernels.h"
#include "score/cuda/Rows.cuh"

namespace coppice::cuda::scoring {
namespace {

/// A team of threads adds one panel's columns for one merge.
constexpr int teamThreads = Panel::columns / Octet::size;
constexpr int teams = 16;

/// The teams take consecutive merges, which seldom build on each other. A team whose merge does waits for a later turn.
template <typename Number, typename Sum>
__device__ void addChildren(const Chunk& chunk, const PlacedDocument& document) {
  __shared__ int lastMergeOf[teams];
  const std::int64_t stride = chunk.sumStride();
  const int merges = chunk.plans[blockIdx.x].merges;
  const int rows = document.vectors.rows;
  const int team = threadIdx.x / teamThreads;
  const int column = blockIdx.y * Panel::columns + threadIdx.x % teamThreads * Octet::size;
  const bool leads = threadIdx.x % teamThreads == 0;

  const auto isReady = [&](int node) { return node < rows || lastMergeOf[(node - rows) % teams] >= node - rows; };
  const auto sumAt = [&](int merge) -> OctetOf<Sum>& {
    return *reinterpret_cast<OctetOf<Sum>*>(static_cast<Sum*>(chunk.firstSumOf(document)) + merge * stride + column);
  };
  const auto read = [&](int node) {
    return node < rows ? readOctetOf<Number, Sum>(document.vectors, node, column) : sumAt(node - rows);
  };

  if (leads) lastMergeOf[team] = -1;
  for (int merge = team; __syncthreads_or(merge < merges);) {
    const int left = merge < merges ? document.childOf(merge, 0) : 0;
    const int right = merge < merges ? document.childOf(merge, 1) : 0;
    const bool adds = merge < merges && isReady(left) && isReady(right);
    if (adds && column < chunk.columns) {
      OctetOf<Sum> sum = read(left);
      const OctetOf<Sum> other = read(right);
#pragma unroll
      for (int i = 0; i < Octet::size; ++i) sum.values[i] += other.values[i];
      sumAt(merge) = sum;
    }
    __syncthreads();
    if (adds && leads) lastMergeOf[team] = merge;
    if (adds) merge += teams;
  }
}

/// A block for each document and panel.
__global__ void __launch_bounds__(teams* teamThreads) addUpDocuments(const __grid_constant__ Chunk chunk) {
  const PlacedDocument document = chunk.documents[blockIdx.x];
  if (document.vectors.scalar == Scalar::Float16) addChildren<__half, float>(chunk, document);
  if (document.vectors.scalar == Scalar::BFloat16) addChildren<__nv_bfloat16, float>(chunk, document);
  if (document.vectors.scalar == Scalar::Float32) addChildren<float, double>(chunk, document);
  if (document.vectors.scalar == Scalar::Float64) addChildren<double, double>(chunk, document);
}

}  // namespace

void sumClusters(const Chunk& chunk, cudaStream_t stream) {
  addUpDocuments<<<dim3(chunk.size, chunk.panelsPerStep()), teams * teamThreads, 0, stream>>>(chunk);
  check(cudaGetLastError(), "start adding up the clusters");
}

}  // namespace coppice::cuda::scoring
