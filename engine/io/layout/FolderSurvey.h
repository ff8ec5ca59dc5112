#pragma once

#include "io/layout/Layout.h"

namespace coppice {

/// What is kept of a folder's file while it is closed.
struct FolderMember {
  /// Its sets are those of the folder from `first`.
  SetIndex first = 0;
  ElementType type;
  /// As `Layout::storedAt` gave it.
  std::optional<std::int64_t> storedAt;
  /// Why it cannot be read, or null. It then counts as one bad set, which --skip-bad leaves out.
  std::unique_ptr<const std::string> fault;
};

struct FolderSurvey {
  /// With a set for each of the files' sets. Its first `files` are the members', in their order.
  Contents contents;
  std::vector<FolderMember> members;
  /// One for each set.
  std::vector<Scalar> scalars;
};

/// Opens each file of a folder once, to learn its sets. Throws if there are none, or if their widths differ.
[[nodiscard]] FolderSurvey surveyFolder(const std::filesystem::path& folder, const InputOptions& options,
                                        const Progress& progress);

/// Calls `work(i)` for each i in 0..count on several threads, but never so many that descriptors could run short.
void forEachFile(std::int64_t count, const std::function<void(std::int64_t)>& work);

}  // namespace coppice
