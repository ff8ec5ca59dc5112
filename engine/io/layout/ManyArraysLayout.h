#pragma once

#include "io/layout/DatasetChoice.h"
#include "io/layout/Layout.h"

namespace coppice {

/// Companions that run through the stored rows of all a family's members, as a list of lists does. Either may be null.
struct JoinedCompanions {
  std::shared_ptr<const Array> tokens;
  std::shared_ptr<const Array> mask;
};

/// A dataset or a group for each set, or a dataset of one vector for each row of one set.
[[nodiscard]] std::unique_ptr<Layout> manyArraysLayout(const Catalogue& catalogue, const DatasetChoice& family,
                                                       const JoinedCompanions& joined, const Progress& progress);

}  // namespace coppice
