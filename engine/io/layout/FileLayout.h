#pragma once

#include "io/containers/Container.h"
#include "io/layout/DatasetChoice.h"
#include "io/layout/Layout.h"

namespace coppice {

/// Finds out how the container at `path` keeps its sets. `Contents::files` gets the other files that it reaches.
[[nodiscard]] std::unique_ptr<Layout> fileLayout(const std::filesystem::path& path,
                                                 const std::shared_ptr<const Container>& container,
                                                 const InputOptions& options, LoneList loneList,
                                                 const Progress& progress);

}  // namespace coppice
