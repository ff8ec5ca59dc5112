#pragma once

#include "ward/cuda/Distances.h"
#include "ward/cuda/HalfRows.h"

namespace coppice::cuda {

struct RowMeasure {
  /// The largest absolute value; not finite if the row holds a NaN or an infinity.
  double largest;
  double length;
};

/// The first reading of a group's rows. It writes the leaves to whichever of the three forms has memory.
struct Measuring {
  Scalar scalar = Scalar::Float32;
  /// Whether the leaves are written with length 1.
  bool normalize = false;
  /// Each set has room for this many measures, since protected rows get them too.
  std::int32_t mostRows = 0;
  RowMeasure* measures = nullptr;

  HalfRows halves;
  Points floats;
  /// `capacity` rows for each set, as wide as they are stored.
  double* doubles = nullptr;
};

/// Reads every number of the group and starts each set's report. With `anySquare`, it also tests whether the square
/// sets are distance matrices.
void measureGroup(const Batch& batch, const Measuring& measuring, bool anySquare, cudaStream_t stream);

}  // namespace coppice::cuda
