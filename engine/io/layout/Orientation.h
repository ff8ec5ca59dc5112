#pragma once

#include "io/layout/DatasetChoice.h"

namespace coppice {

/// The name of a companion that fits the one array of `reading` only with the axes reversed, if none fits it as it is.
[[nodiscard]] std::optional<std::string> witnessOfReversal(const Catalogue& catalogue, const DatasetChoice& reading);

}  // namespace coppice
