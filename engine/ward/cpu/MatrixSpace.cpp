#include "ward/cpu/MatrixSpace.h"

#include <algorithm>

#include "compute/Cache.h"
#include "compute/Parallel.h"
#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

using kernels::hidden;
using kernels::infinity;

constexpr std::int64_t rowsPerTask = 8;

}  // namespace

MatrixSpace::MatrixSpace(const Squares& squares, std::vector<float> sizes, const Progress& progress)
    : progress_(progress),
      weights_(squares.matrix()),
      firstSizes_(std::move(sizes)),
      visibleSizes_(firstSizes_),
      applied_(squares.rows, -1) {
  firstSizes_.resize(kernels::padded(squares.rows));
  visibleSizes_.resize(firstSizes_.size(), hidden);
  sizes_ = firstSizes_;
  log_.reserve(squares.rows);
}

float* MatrixSpace::currentRow(std::int32_t slot) {
  float* row = weights_.row(slot);
  const auto missed = std::span(log_).subspan(std::max(applied_[slot], 0));
  if (applied_[slot] < 0) {
    kernels::weighRow(row, firstSizes_.data(), std::ssize(sizes_), sizes_[slot]);
  } else if (std::ssize(missed) > tuning::missedMergesForFetch) {
    fetchIntoCache(std::as_bytes(std::span(row, weights_.count)));
  }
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
    progress_.throwIfCancelled();
    float* row = currentRow(slots[i]);
    row[slots[i]] = infinity;
    nearest[i] = kernels::nearestInRow(row, visibleSizes_.data(), std::ssize(sizes_), sizes_[slots[i]], infinity);
  });
}

/// A cluster that grows leaf by leaf can gain the same weight each time, and the sum then always rounds one way: by
/// 2e-4 of the height in 20,000 steps. A few last bits of noise, which cancel from turn to turn, break that pattern.
kernels::Step MatrixSpace::stepOf(const Pair& pair, std::size_t turn) const {
  if (sizes_[pair.into] + sizes_[pair.from] < tuning::sizeForDither) return {pair, 0};
  constexpr std::uint32_t goldenTurn = 0x9E3779B9;
  return {pair, static_cast<float>(static_cast<std::int32_t>(turn * goldenTurn)) * 0x1p-53F};
}

void MatrixSpace::merge(std::span<const Pair> pairs) {
  forEach(std::ssize(pairs), rowsPerTask, [&](std::int64_t i) {
    progress_.throwIfCancelled();
    const Pair& pair = pairs[i];
    kernels::mergeRows(currentRow(pair.into), currentRow(pair.from), sizes_.data(), std::ssize(sizes_),
                       stepOf(pair, log_.size() + i));
  });
  for (const Pair& pair : pairs) {
    log_.push_back(stepOf(pair, log_.size()));
    visibleSizes_[pair.into] = sizes_[pair.into] += sizes_[pair.from];
    visibleSizes_[pair.from] = hidden;
  }
}

}  // namespace coppice
