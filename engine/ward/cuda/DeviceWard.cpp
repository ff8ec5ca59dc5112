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

void linkOnDevice(const MatrixBatch& given, void* workspace, void* stream) {
  requireInReach("distances", given.distances);
  if (given.rows > 1) requireInReach("trees", given.trees);
  requireInReach("labels", given.labels);
  requireInReach("counts", given.counts);
  requireInReach("workspace", workspace);
  const cuda::Batch batch{.sets = given.sets,
                          .capacity = given.rows,
                          .cut = {CutRule::Kind::Clusters, static_cast<double>(given.clusters)},
                          .trees = given.trees,
                          .labels = given.labels,
                          .counts = given.counts};
  cuda::Carver memory(workspace);
  cuda::linkMatrices(batch, {given.distances, given.rows},
                     cuda::carveMatrixWorkspace(memory, given.sets, given.rows, {}), {},
                     static_cast<cudaStream_t>(stream));
}

}  // namespace coppice
