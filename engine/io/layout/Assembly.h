#pragma once

#include "io/layout/DatasetChoice.h"
#include "io/layout/Layout.h"

namespace coppice {

/// The layout of the chosen vectors and of what lies beside them.
[[nodiscard]] std::unique_ptr<Layout> assemble(const Catalogue& catalogue, const DatasetChoice& reading,
                                               LoneList loneList, const Progress& progress);

}  // namespace coppice
