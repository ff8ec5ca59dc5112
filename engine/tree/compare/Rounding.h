#pragma once

#include <algorithm>

namespace coppice {

/// How far float32 arithmetic may move a distance. `unit` is the size of the set's distances.
[[nodiscard]] constexpr double slackAt(double distance, double unit = 1) {
  return 1e-4 * distance + 1e-5 * unit;
}

/// What a tree's heights lost by being printed with few digits.
struct PrintRounding {
  double absolute = 0;
  double relative = 0;

  [[nodiscard]] constexpr double at(double height) const { return std::max(absolute, relative * height); }
};

}  // namespace coppice
