// The products on Hopper. A block multiplies a few groups of query rows with one run. One thread copies the run into a
// ring of stages in shared memory, and each group has a warpgroup. While one takes maxima, the others multiply.
#pragma once

#include "score/cuda/Hopper.cuh"

namespace coppice::cuda::scoring {

inline constexpr int groupThreads = groupStrips * warpLanes;
inline constexpr int mostStages = 8;
inline constexpr int stageAlignment = 1024;

/// For queries of two panels, which stay in registers. A stage is a whole sheet of nodes.
struct HeldQueries {
  static constexpr int groups = 3;
  static constexpr int registers = 160;

  struct alignas(stageAlignment) Stage {
    Panel nodes[2];
    StepNotes notes[2];
  };
};

/// For wider queries, or ones with low halves. A stage is one panel of the block's queries and of two sheets of nodes.
struct StreamedQueries {
  static constexpr int groups = 2;
  static constexpr int registers = 232;

  struct alignas(stageAlignment) Stage {
    Panel nodes[2];
    Panel queries[2 * groups];
  };
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

struct RingBarriers {
  Phases filled[mostStages];
  Phases emptied[mostStages];
};

/// One thread's way around the ring.
template <typename Stage>
class Ring {
public:
  __device__ Ring(RingBarriers& barriers, Stage* stages, int count)
      : barriers_(barriers), stages_(stages), count_(count) {}

  /// Waits until the next stage is free, and lets `fill(stage, barrier)` copy this many bytes into it.
  template <typename Fill>
  __device__ void fill(int bytes, Fill fill) {
    barriers_.emptied[index_].waitFor(parity_ ^ 1);
    barriers_.filled[index_].arriveExpecting(bytes);
    fill(stages_[index_], barriers_.filled[index_]);
    advance();
  }

  [[nodiscard]] __device__ const Stage& await() {
    barriers_.filled[index_].waitFor(parity_);
    return stages_[index_];
  }

  /// The whole warp must call it.
  __device__ void release() {
    __syncwarp();
    if (laneIndex() == 0) barriers_.emptied[index_].arrive();
    advance();
  }

private:
  __device__ void advance() {
    if (++index_ < count_) return;
    index_ = 0;
    parity_ ^= 1;
  }

  RingBarriers& barriers_;
  Stage* stages_;
  int count_;
  int index_ = 0;
  unsigned parity_ = 0;
};

__device__ inline void load(Ring<HeldQueries::Stage> ring, const Multiplication& job, Run run, int, int) {
  for (int step = run.firstStep; step < run.firstStep + run.steps; step += 2) {
    ring.fill(2 * sizeof(Panel) + 2 * sizeof(StepNotes), [&](HeldQueries::Stage& stage, Phases& barrier) {
      barrier.copy(stage.nodes, job.chunk.sheets.sheet(step / 2), sizeof(stage.nodes));
      barrier.copy(stage.notes, job.chunk.notes + step, sizeof(stage.notes));
    });
  }
}

/// A lane's part of a slice of its warp's rows in one sheet of queries, as the tensor cores want it in registers.
[[nodiscard]] __device__ inline uint4 loadSlice(const Panel* sheet, int strip, int slice) {
  const auto pairAt = [&](int lower, int half) {
    const int row = strip % groupStrips * 16 + 8 * lower + laneIndex() / streams;
    const uint4& word = sheet[slice / panelSlices].word(row, slice % panelSlices * 2 + half);
    return __ldg(&word.x + threadIdx.x % streams);
  };
  return {pairAt(0, 0), pairAt(1, 0), pairAt(0, 1), pairAt(1, 1)};
}

template <typename Sink>
__device__ void multiplyRun(Ring<HeldQueries::Stage> ring, const Multiplication& job, Run run, int strip, Sink& sink) {
  constexpr int slices = 2 * panelSlices;
  uint4 queries[2][slices];
#pragma unroll
  for (int i = 0; i < 2 * slices; ++i) {
    queries[i / slices][i % slices] =
        loadSlice(job.queries.sheets.sheet(strip / groupStrips * 2 + i / slices), strip, i % slices);
  }
  for (int left = run.steps; left > 0; left -= 2) {
    const HeldQueries::Stage& stage = ring.await();
    const StepNotes::Head heads[]{stage.notes[0].head, stage.notes[1].head};
    SheetProducts<2> products[2];
    beginProducts();
#pragma unroll
    for (int i = 0; i < 2 * slices; ++i) {
      const int slice = i / 2;
      multiplySlice(products[i % 2], queries[i % 2][slice], describe(stage.nodes, slice), slice > 0);
    }
    awaitProducts();
    products[0].settle();
    products[1].settle();
    sink.take(productsOfStep(products, 0), stage.notes[0], heads[0], 0);
    if (left > 1) sink.take(productsOfStep(products, 1), stage.notes[1], heads[1], 0);
    ring.release();
  }
}

__device__ inline void load(Ring<StreamedQueries::Stage> ring, const Multiplication& job, Run run, int firstGroup,
                            int groups) {
  const Sheets& nodes = job.chunk.sheets;
  for (int step = run.firstStep; step < run.firstStep + run.steps; step += 4) {
    for (int panel = 0; panel < job.queries.panels; ++panel) {
      ring.fill((2 + 2 * groups) * sizeof(Panel), [&](StreamedQueries::Stage& stage, Phases& barrier) {
        const int ofNodes = panel < nodes.stride ? panel : panel - nodes.stride;
        for (int i = 0; i < 2; ++i) barrier.copy(&stage.nodes[i], nodes.sheet(step / 2 + i) + ofNodes, sizeof(Panel));
        for (int i = 0; i < 2 * groups; ++i) {
          barrier.copy(&stage.queries[i], job.queries.sheets.sheet(2 * firstGroup + i) + panel, sizeof(Panel));
        }
      });
    }
  }
}

/// Tensor cores round their sums towards zero, so each panel is summed apart and the bias does not grow with the width.
__device__ inline void addPanel(SheetProducts<4>& total, const Panel& queries, const Panel& nodes) {
  SheetProducts<4> part;
  beginProducts();
#pragma unroll
  for (int slice = 0; slice < panelSlices; ++slice) {
    multiplySlice(part, describe(&queries, slice), describe(&nodes, slice), slice > 0);
  }
  awaitProducts();
  part.settle();
#pragma unroll
  for (int i = 0; i < std::size(part.at); ++i) total.at[i] += part.at[i];
  total.settle();
}

template <typename Sink>
__device__ void multiplyRun(Ring<StreamedQueries::Stage> ring, const Multiplication& job, Run run, int strip,
                            Sink& sink) {
  const int firstSheet = (strip / groupStrips - job.firstGroup) % StreamedQueries::groups * 2;
  const int end = run.firstStep + run.steps;
  for (int step = run.firstStep; step < end; step += 4) {
    SheetProducts<4> products[2] = {};
    for (int panel = 0; panel < job.queries.panels; ++panel) {
      const StreamedQueries::Stage& stage = ring.await();
      addPanel(products[0], stage.queries[firstSheet], stage.nodes[0]);
      addPanel(products[1], stage.queries[firstSheet + 1], stage.nodes[0]);
      ring.release();
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const StepNotes& notes = job.chunk.notes[step + i];
      if (step + i < end) sink.take(productsOfStep(products, i), notes, StepNotes::Head(notes.head), step + i);
    }
  }
}

#endif

/// The last warpgroup loads. Shared memory has the stages, and then each warp's part for its sink.
template <typename Queries, typename Sink>
__global__ void __launch_bounds__((Queries::groups + 1) * groupThreads, 1)
    multiplyByWarpgroups(const __grid_constant__ Multiplication job, int stageCount) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  using Stage = typename Queries::Stage;
  __shared__ RingBarriers barriers;
  extern __shared__ __align__(stageAlignment) std::byte ringMemory[];
  auto* stages = reinterpret_cast<Stage*>(ringMemory);
  const int firstGroup = job.firstGroup + blockIdx.x * Queries::groups;
  const int groups = min(Queries::groups, job.firstGroup + job.groups - firstGroup);
  if (threadIdx.x < stageCount) {
    barriers.filled[threadIdx.x].start(1);
    barriers.emptied[threadIdx.x].start(groups * groupStrips);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  __syncthreads();

  const Ring<Stage> ring(barriers, stages, stageCount);
  const Run run = job.chunk.runs[blockIdx.y];
  const int warp = warpIndex();
  if (warp >= Queries::groups * groupStrips) {
    keepRegisters<32>();
    if (threadIdx.x == Queries::groups * groupThreads) load(ring, job, run, firstGroup, groups);
  } else {
    takeRegisters<Queries::registers>();
    if (warp >= groups * groupStrips) return;
    const int strip = firstGroup * groupStrips + warp;
    Sink sink(job, strip, ringMemory + stageCount * sizeof(Stage) + warp * Sink::sharedBytes(job.pass));
    multiplyRun(ring, job, run, strip, sink);
  }
#endif
}

}  // namespace coppice::cuda::scoring
