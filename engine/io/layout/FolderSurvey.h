#pragma once

#include "io/layout/Layout.h"

namespace coppice {

/// What is kept of a folder's file while it is closed.
struct FolderMember {
  /// Its sets are those of the folder from `first`.
  SetIndex first = 0;
  ElementType type;
  /// Less than the folder's only for a matrix of distances that is smaller than another file's.
  std::int32_t dimensions = 0;
  bool isHdf5 = false;
  /// As `Layout::storedAt` gave it.
  std::optional<FilePosition> storedAt;
  /// Why it cannot be read, or null. It then counts as one bad set, which --skip-bad leaves out.
  std::unique_ptr<const std::string> fault;
};

struct FolderSurvey {
  /// The sets of all the files. Its `files` start with the members, in the same order.
  Contents contents;
  std::vector<FolderMember> members;
  /// One for each set.
  std::vector<Scalar> scalars;
};

/// Two files are lists of different lengths. They cannot be vectors, but their lengths suit condensed distances.
class ListsMayBeCondensed : public Error {
public:
  using Error::Error;
};

/// Opens each file of a folder once, to learn its sets. Throws if there are none, or if their widths differ.
[[nodiscard]] FolderSurvey surveyFolder(const std::filesystem::path& folder, const InputOptions& options,
                                        const Progress& progress);

}  // namespace coppice
