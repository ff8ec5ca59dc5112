#pragma once

#include "core/Progress.h"
#include "ward/cuda/Distances.h"
#include "ward/cuda/Workspace.h"

namespace coppice::cuda {

/// The lengths of the lists that one round leaves for the next.
struct RoundCounts {
  std::int32_t live;
  std::int32_t pairs;
  std::int32_t searches;
};

/// Card memory for linking one set from its centroids. A cluster keeps its slot, its first row, for life.
struct CentroidWorkspace {
  Workspace tree;
  RoundCounts* counts = nullptr;
  /// By slot.
  Cluster* clusters = nullptr;
  Key* nearest = nullptr;
  Key* nextNearest = nullptr;
  /// Lists of slots.
  std::int32_t* live = nullptr;
  std::int32_t* toSearch = nullptr;
  /// `size` holds the second cluster's share of the pair.
  PlanRow* pairs = nullptr;
};

[[nodiscard]] CentroidWorkspace carveCentroidWorkspace(Carver& memory, std::int32_t rows);

/// Links and cuts a batch of one Euclidean set in memory linear in its size, overwriting the points with centroids.
/// Waits for the stream in every round.
void linkCentroids(const Batch& batch, const Points& points, CentroidWorkspace work, const Tuning& tuning,
                   cudaStream_t stream, const Progress& progress);

}  // namespace coppice::cuda
