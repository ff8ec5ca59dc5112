#include "ward/cpu/MatrixSpace.h"

#include <algorithm>

#include "ward/Parallel.h"

namespace coppice {
namespace {

using kernels::hidden;
using kernels::infinity;

constexpr std::int64_t rowsPerTask = 8;

}  // namespace

MatrixSpace::MatrixSpace(const Weights& weights)
    : weights_(weights), sizes_(kernels::padded(weights.rows), 1), visibleSizes_(sizes_), applied_(weights.rows) {
  std::fill(visibleSizes_.begin() + weights.rows, visibleSizes_.end(), hidden);
  log_.reserve(weights.rows);
}

float* MatrixSpace::currentRow(std::int32_t slot) {
  float* row = weights_.row(slot);
  const float size = sizes_[slot];
#pragma GCC unroll 4
  for (const Pair& pair : std::span(log_).subspan(applied_[slot])) {
    row[pair.into] += row[pair.from] - size * pair.squared;
  }
  applied_[slot] = log_.size();
  return row;
}

kernels::Nearest MatrixSpace::visit(std::int32_t slot, float bound) {
  visibleSizes_[slot] = hidden;
  return kernels::nearestInRow(currentRow(slot), visibleSizes_.data(), std::ssize(sizes_), sizes_[slot], bound);
}

void MatrixSpace::search(std::span<const std::int32_t> slots, std::span<kernels::Nearest> nearest) {
  forEach(std::ssize(slots), rowsPerTask, [&](std::int64_t i) {
    float* row = currentRow(slots[i]);
    row[slots[i]] = infinity;
    nearest[i] = kernels::nearestInRow(row, visibleSizes_.data(), std::ssize(sizes_), sizes_[slots[i]], infinity);
  });
}

void MatrixSpace::merge(std::span<const Pair> pairs) {
  forEach(std::ssize(pairs), rowsPerTask, [&](std::int64_t i) {
    const Pair& pair = pairs[i];
    kernels::mergeRows(currentRow(pair.into), currentRow(pair.from), sizes_.data(), std::ssize(sizes_), pair.squared);
  });
  for (const Pair& pair : pairs) {
    visibleSizes_[pair.into] = sizes_[pair.into] += sizes_[pair.from];
    visibleSizes_[pair.from] = hidden;
    log_.push_back(pair);
  }
}

}  // namespace coppice
