#pragma once

#include "io/layout/Layout.h"

namespace coppice {

/// The sets of a folder's files, one file after another. Where each file is one vector, they are the rows of one set.
/// Files are open only while they are read, but for the last few that hold many sets.
[[nodiscard]] std::unique_ptr<Layout> folderLayout(const std::filesystem::path& folder, const InputOptions& options,
                                                   const Progress& progress);

}  // namespace coppice
