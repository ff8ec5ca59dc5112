#pragma once

#include <string>

#include "core/Progress.h"
#include "core/SetView.h"

namespace coppice {

[[nodiscard]] double entryAt(const SetView& set, std::int32_t row, std::int32_t column);

/// Why a finite square set is no distance matrix; empty if it is one. `largest` is its largest absolute value.
[[nodiscard]] std::string matrixFault(const SetView& set, double largest, const Progress& progress);

}  // namespace coppice
