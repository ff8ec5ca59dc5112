#pragma once

#include <algorithm>
#include <vector>

#include "core/Progress.h"

namespace coppice {

/// A vector of zeros. Clearing gigabytes takes seconds, so it is done in portions, between which the job can stop.
template <typename Number>
[[nodiscard]] std::vector<Number> zeros(std::size_t count, const Progress& progress) {
  constexpr std::size_t portion = 1 << 22;
  std::vector<Number> numbers;
  numbers.reserve(count);
  while (numbers.size() < count) {
    progress.throwIfCancelled();
    numbers.resize(std::min(numbers.size() + portion, count));
  }
  return numbers;
}

}  // namespace coppice
