#pragma once

#include "io/layout/Layout.h"
#include "io/layout/Reading.h"

namespace coppice {

/// A 2-D dataset or a group for each set, or a 1-D dataset for each row of one set.
[[nodiscard]] std::unique_ptr<Layout> scatteredLayout(const Catalogue& catalogue, const Reading& family,
                                                      const Progress& progress);

}  // namespace coppice
