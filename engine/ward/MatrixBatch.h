#pragma once

#include <cstdint>

namespace coppice {

/// Equally large distance matrices that nobody has inspected, with room for their results.
struct MatrixBatch {
  const float* distances;
  std::int64_t sets;
  std::int32_t rows;
  std::int32_t clusters;
  double* trees;
  std::int32_t* labels;
  std::int32_t* counts;
};

}  // namespace coppice
