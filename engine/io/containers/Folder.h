#pragma once

#include <vector>

#include "core/Progress.h"
#include "io/FileStamp.h"

namespace coppice {

struct FolderListing {
  /// The files that should hold sets, in natural order.
  std::vector<FileStamp> members;
  /// How many other files and folders there are. Hidden ones and those of lengths do not count.
  std::int64_t passedOver = 0;
};

/// Files of arrays are told by their suffix, so that a damaged one is an error and not a set less. Only if there are
/// none are tables of text taken: those with the commonest suffix.
[[nodiscard]] FolderListing listFolder(const std::filesystem::path& folder, const Progress& progress);

}  // namespace coppice
