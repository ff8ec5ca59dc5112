#include "ward/cuda/DeviceWard.h"

#include <tuple>

#include "ward/cuda/MatrixWard.h"

namespace coppice {

std::size_t deviceWorkspaceBytes(std::int64_t sets, std::int32_t rows) {
  cuda::Carver measure;
  std::ignore = cuda::carveMatrixWorkspace(measure, sets, rows, {});
  return measure.bytes();
}

void linkOnDevice(const MatrixBatch& batch, void* workspace, void* stream) {
  using cuda::requireInReach;
  requireInReach("distances", batch.distances);
  if (batch.rows > 1) requireInReach("trees", batch.trees);
  requireInReach("labels", batch.labels);
  requireInReach("counts", batch.counts);
  requireInReach("workspace", workspace);
  const cuda::Batch onCard{.sets = batch.sets,
                           .capacity = batch.rows,
                           .cut = {CutRule::Kind::Clusters, static_cast<double>(batch.clusters)},
                           .forest = {batch.trees, batch.labels},
                           .counts = batch.counts};
  cuda::Carver memory(workspace);
  cuda::linkMatrices(onCard, {batch.distances, batch.rows},
                     cuda::carveMatrixWorkspace(memory, batch.sets, batch.rows, {}), {},
                     static_cast<cudaStream_t>(stream));
}

}  // namespace coppice
