#pragma once

#include "io/layout/DatasetChoice.h"
#include "io/layout/Layout.h"

namespace coppice {

/// A 2-D dataset or a group for each set, or a 1-D dataset for each row of one set.
[[nodiscard]] std::unique_ptr<Layout> manyArraysLayout(const Catalogue& catalogue, const DatasetChoice& family,
                                                       const Progress& progress);

}  // namespace coppice
