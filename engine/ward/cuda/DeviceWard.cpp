#include "ward/cuda/DeviceWard.h"

#include <tuple>

#include "core/Error.h"
#include "ward/cuda/MatrixWard.h"

namespace coppice {
namespace {

/// A kernel that touches memory out of its reach ends all CUDA work in the process, the caller's too.
void requireInReach(const char* name, const void* array) {
  cudaPointerAttributes where{};
  cuda::check(cudaPointerGetAttributes(&where, array), "look up a pointer");
  if (where.devicePointer == nullptr && !cuda::Card::current().readsHostMemory) {
    throw Error("{} is not in the memory of the current card", name);
  }
}

}  // namespace

std::size_t deviceWorkspaceBytes(std::int64_t sets, std::int32_t rows) {
  cuda::Carver measure;
  std::ignore = cuda::carveMatrixWorkspace(measure, sets, rows, {});
  return measure.bytes();
}

void linkOnDevice(const MatrixBatch& batch, void* workspace, void* stream) {
  requireInReach("distances", batch.distances);
  if (batch.rows > 1) requireInReach("trees", batch.trees);
  requireInReach("labels", batch.labels);
  requireInReach("counts", batch.counts);
  requireInReach("workspace", workspace);
  const cuda::Batch onCard{.sets = batch.sets,
                           .capacity = batch.rows,
                           .cut = {CutRule::Kind::Clusters, static_cast<double>(batch.clusters)},
                           .trees = batch.trees,
                           .labels = batch.labels,
                           .counts = batch.counts};
  cuda::Carver memory(workspace);
  cuda::linkMatrices(onCard, {batch.distances, batch.rows},
                     cuda::carveMatrixWorkspace(memory, batch.sets, batch.rows, {}), {},
                     static_cast<cudaStream_t>(stream));
}

}  // namespace coppice
