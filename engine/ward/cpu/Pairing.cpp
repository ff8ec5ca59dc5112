#include "ward/cpu/Pairing.h"

#include <algorithm>

#include "ward/cpu/Tuning.h"

namespace coppice {

using kernels::infinity;
using kernels::Pair;

Pairing::Pairing(std::int32_t rows)
    : nobody_(static_cast<std::int32_t>(kernels::padded(rows))),
      nearest_(nobody_ + 1, nobody_),
      squares_(nobody_),
      toUnions_(nobody_),
      floors_(nobody_ + 1),
      listed_(rows + 1),
      found_(rows),
      pairs_(rows / 2 + 1) {}

void Pairing::searchAll(const kernels::Matrix& matrix) {
  clearRound(static_cast<std::int32_t>(matrix.count));
  for (std::int32_t i = 0; i < matrix.count; ++i) {
    matrix.row(i)[i] = infinity;
    std::fill(matrix.row(i) + matrix.count, matrix.row(i) + kernels::padded(matrix.count), infinity);
    listed_[i] = i;
  }
  kernels::searchRows(matrix, std::span(listed_).first(matrix.count), floors_.data(), found_.data());
  for (std::int32_t i = 0; i < matrix.count; ++i) {
    nearest_[i] = found_[i].slot;
    squares_[i] = found_[i].squared;
  }
}

// Lists are filled without branches here and below, as a third would be mispredicted: every item is written, and only
// a wanted one moves the end on. So each list has one spare place.
std::int64_t Pairing::startRound(std::int32_t count) {
  clearRound(count);
  std::int64_t found = 0;
#pragma GCC unroll 4
  for (std::int32_t cluster = 0; cluster < count; ++cluster) {
    const std::int32_t other = nearest_[cluster];
    listed_[found] = cluster;
    found += static_cast<int>(nearest_[other] == cluster) & static_cast<int>(cluster < other);
  }
  std::ranges::transform(std::span(listed_).first(found), pairs_.begin(), [&](std::int32_t cluster) -> Pair {
    return {cluster, nearest_[cluster], squares_[cluster]};
  });
  return pairCount_ = found;
}

std::span<const Pair> Pairing::uniteAllPairs(const kernels::Matrix& matrix) {
  for (std::int64_t done = 0; done < pairCount_;) {
    const auto fresh = std::span(pairs_).subspan(done, pairCount_ - done);
    take(matrix, fresh);
    done = pairCount_;
    if (matrix.count <= tuning::rowsForOneSearch) break;
    const auto seekers = thoseWhoseNearestIsTaken(static_cast<std::int32_t>(matrix.count));
    if (std::ssize(seekers) > tuning::searchesPerPair * std::ssize(fresh)) break;
    pairAnew(matrix, seekers);
  }
  return std::span(pairs_).first(pairCount_);
}

void Pairing::clearRound(std::int32_t count) {
  const auto width = static_cast<std::int32_t>(kernels::padded(count));
  float* toUnions = toUnions_.data();
  float* floors = floors_.data();
#pragma omp simd
  for (std::int32_t i = 0; i < width; ++i) {
    toUnions[i] = infinity;
    floors[i] = i < count ? 0 : infinity;
  }
}

void Pairing::take(const kernels::Matrix& matrix, std::span<const Pair> pairs) {
  for (const Pair& pair : pairs) {
    floors_[pair.into] = floors_[pair.from] = infinity;
    nearest_[pair.into] = nearest_[pair.from] = nobody_;
  }
  kernels::uniteRows(matrix, pairs, toUnions_.data());
}

std::span<const std::int32_t> Pairing::thoseWhoseNearestIsTaken(std::int32_t count) {
  std::int64_t found = 0;
#pragma GCC unroll 4
  for (std::int32_t cluster = 0; cluster < count; ++cluster) {
    const std::int32_t lost = timesTaken(nearest_[cluster]);
    listed_[found] = cluster;
    found += lost;
  }
  return std::span(listed_).first(found);
}

void Pairing::pairAnew(const kernels::Matrix& matrix, std::span<const std::int32_t> seekers) {
  kernels::searchRows(matrix, seekers, floors_.data(), found_.data());
  const std::int32_t nobody = nobody_;
  std::int64_t count = pairCount_;
  // One at a time, so that a pair of two seekers shows only at the second.
  for (std::size_t i = 0; i < seekers.size(); ++i) {
    const std::int32_t cluster = seekers[i];
    const auto [slot, squared] = found_[i];
    const bool unionIsNearer = toUnions_[cluster] < squared;
    // Written as a choice, this would become a branch.
    const std::int32_t other = slot + (nobody - slot) * static_cast<int>(unionIsNearer);
    nearest_[cluster] = other;
    pairs_[count] = {other, cluster, squared};
    count += static_cast<int>(nearest_[other] == cluster);
  }
  pairCount_ = count;
}

}  // namespace coppice
