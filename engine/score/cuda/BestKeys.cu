#include "score/Rankings.h"
#include "score/cuda/Kernels.h"

namespace coppice::cuda::scoring {
namespace {

constexpr int keepThreads = 128;
/// Room for the best so far and for one key from each thread.
constexpr int roomForKeys = 2 * keepThreads;
static_assert(rankingDepth <= keepThreads);

/// A bitonic sort of the first `count` keys, largest first.
__device__ void sortKeys(std::uint64_t* keys, int count) {
  for (int i = count + threadIdx.x; i < roomForKeys; i += keepThreads) keys[i] = 0;
  for (int run = 2; run <= roomForKeys; run *= 2) {
    for (int gap = run / 2; gap > 0; gap /= 2) {
      __syncthreads();
      const int low = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
      const std::uint64_t first = keys[low];
      const std::uint64_t second = keys[low + gap];
      if ((first < second) == ((low & run) == 0)) {
        keys[low] = second;
        keys[low + gap] = first;
      }
    }
  }
  __syncthreads();
}

/// A block for each query and level. It collects the keys that beat the last of the best, and sorts when room runs out.
__global__ void __launch_bounds__(keepThreads) mergeKeys(const __grid_constant__ Chunk chunk, const BestKeys best) {
  __shared__ std::uint64_t keys[roomForKeys];
  __shared__ int nextPlace;
  const std::int64_t list = std::int64_t{blockIdx.y} * best.queries + blockIdx.x;
  const std::int64_t lists = std::int64_t{gridDim.y} * best.queries;
  const std::int64_t ownSet = best.ownSets != nullptr ? best.ownSets[blockIdx.x] : -1;
  const int thread = threadIdx.x;
  std::uint64_t* kept = best.keys + list * best.depth;

  int count = best.depth;
  std::uint64_t bar = kept[count - 1];
  if (thread < count) keys[thread] = kept[thread];
  if (thread == 0) nextPlace = count;
  for (int first = 0; first < chunk.size; first += keepThreads) {
    const int index = first + thread;
    const std::int64_t set = chunk.first + index;
    const bool takesPart = index < chunk.size && set != ownSet;
    const std::uint64_t key = takesPart ? rankKey(chunk.scores[index * lists + list], best.places[set]) : 0;
    const bool enters = key > bar;
    const int entering = __syncthreads_count(enters);
    if (count + entering > roomForKeys) {
      if (thread == 0) nextPlace = best.depth;
      sortKeys(keys, count);
      count = best.depth;
      bar = keys[count - 1];
    }
    if (enters) keys[atomicAdd(&nextPlace, 1)] = key;
    count += entering;
  }
  if (count > best.depth) sortKeys(keys, count);
  if (thread < best.depth) kept[thread] = keys[thread];
}

}  // namespace

void keepBest(const Chunk& chunk, const BestKeys& best, cudaStream_t stream) {
  mergeKeys<<<dim3(best.queries, chunk.levels()), keepThreads, 0, stream>>>(chunk, best);
  check(cudaGetLastError(), "start ranking");
}

}  // namespace coppice::cuda::scoring
