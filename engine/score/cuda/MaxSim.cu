#include <algorithm>

#include "score/cuda/WarpProducts.cuh"
#include "score/cuda/Warpgroups.cuh"

namespace coppice::cuda::scoring {
namespace {

/// A block multiplies one group with one run, which its warps share in the L1 cache. They never wait for each other,
/// so the tensor cores serve one while another takes maxima.
template <bool Holds, typename Sink>
__global__ void __launch_bounds__(groupThreads, 3) multiplyByWarps(const __grid_constant__ Multiplication job) {
  extern __shared__ __align__(16) std::byte sinkMemory[];
  const int warp = warpIndex();
  const int strip = (job.firstGroup + blockIdx.x) * groupStrips + warp;
  if (strip >= job.queries.strips()) return;
  const WarpProducts<Holds> queries(job.queries.sheets, job.queries.panels, strip);
  Sink sink(job, strip, sinkMemory + warp * Sink::sharedBytes(job.pass));
  const Run run = job.chunk.runs[blockIdx.y];
  for (int step = run.firstStep; step < run.firstStep + run.steps; ++step) {
    const StepNotes::Head head = job.chunk.notes[step].head;
    sink.take(queries.multiply(job.chunk.sheets, step), job.chunk.notes[step], head, step);
  }
}

// In both kinds of launch, blocks that start together read the same run, which the L2 cache then holds.

template <bool Holds, typename Sink>
void launchWarps(const Multiplication& job, cudaStream_t stream) {
  const int sharedBytes = groupStrips * Sink::sharedBytes(job.pass);
  multiplyByWarps<Holds, Sink><<<dim3(job.groups, job.chunk.runCount), groupThreads, sharedBytes, stream>>>(job);
}

template <typename Queries, typename Sink>
void launchWarpgroups(const Multiplication& job, cudaStream_t stream) {
  // What Hopper gives a block, less the room of the barriers.
  constexpr int mostSharedBytes = (227 << 10) - stageAlignment;
  constexpr int stageBytes = sizeof(typename Queries::Stage);
  const int sinkBytes = Queries::groups * groupStrips * Sink::sharedBytes(job.pass);
  const int stages = std::min((mostSharedBytes - sinkBytes) / stageBytes, int{mostStages});
  const auto kernel = multiplyByWarpgroups<Queries, Sink>;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, mostSharedBytes), "start scoring");
  const dim3 grid(divideUp(job.groups, Queries::groups), job.chunk.runCount);
  kernel<<<grid, (Queries::groups + 1) * groupThreads, stages * stageBytes + sinkBytes, stream>>>(job, stages);
}

}  // namespace

void multiply(const Multiplication& job, bool usesWarpgroups, cudaStream_t stream) {
  if (job.pass.walksTrees) {
    (usesWarpgroups ? launchWarpgroups<StreamedQueries, ProductWriter> : launchWarps<false, ProductWriter>)(job,
                                                                                                            stream);
  } else if (job.queries.panels == 2) {
    (usesWarpgroups ? launchWarpgroups<HeldQueries, Maxima> : launchWarps<true, Maxima>)(job, stream);
  } else {
    (usesWarpgroups ? launchWarpgroups<StreamedQueries, Maxima> : launchWarps<false, Maxima>)(job, stream);
  }
  check(cudaGetLastError(), "start scoring");
}

}  // namespace coppice::cuda::scoring
