#pragma once

#include <string>
#include <vector>

#include "core/SetView.h"

namespace coppice {

struct Findings {
  /// Why the set cannot be linked; empty if it can.
  std::string fault;
  std::vector<std::string> warnings;
};

/// Reads every number of a set, protected rows included. Under `precomputed` the set is square.
[[nodiscard]] Findings inspect(const SetView& set, const Recipe& recipe);

}  // namespace coppice
