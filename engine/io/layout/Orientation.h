#pragma once

#include "io/layout/DatasetChoice.h"

namespace coppice {

/// The name of a companion that shows the vectors' axes to be reversed, because it fits them only that way.
[[nodiscard]] std::optional<std::string> witnessOfReversal(const Catalogue& catalogue, const DatasetChoice& reading);

}  // namespace coppice
