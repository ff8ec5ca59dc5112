#include "ward/cpu/MatrixSpace.h"

#include <algorithm>

#include "ward/Parallel.h"

namespace coppice {
namespace {

using kernels::hidden;
using kernels::infinity;

constexpr std::int64_t rowsPerTask = 8;

}  // namespace

MatrixSpace::MatrixSpace(const Squares& squares, std::vector<float> sizes)
    : weights_(squares), firstSizes_(std::move(sizes)), visibleSizes_(firstSizes_), applied_(squares.rows, -1) {
  firstSizes_.resize(kernels::padded(squares.rows));
  visibleSizes_.resize(firstSizes_.size(), hidden);
  sizes_ = firstSizes_;
  log_.reserve(squares.rows);
}

float* MatrixSpace::currentRow(std::int32_t slot) {
  float* row = weights_.row(slot);
  if (applied_[slot] < 0) kernels::weighRow(row, firstSizes_.data(), std::ssize(sizes_), sizes_[slot]);
  const auto missed = std::span(log_).subspan(std::max(applied_[slot], 0));
  if (!missed.empty()) kernels::applyMerges(row, missed.data(), std::ssize(missed), sizes_[slot]);
  applied_[slot] = static_cast<std::int32_t>(log_.size());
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
