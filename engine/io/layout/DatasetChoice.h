#pragma once

#include "io/layout/Catalogue.h"

namespace coppice {

/// The datasets that are taken for the vectors: one array, or a family with a dataset for each set or row.
struct DatasetChoice {
  /// A dataset's path, or a pattern in which "*" stands for one name and "**" for any path: "/docs/*", "/*/hidden".
  /// Where that is not enough, "@128" follows to give the width.
  std::string selector;
  std::vector<const DatasetInfo*> members;
  bool isFamily = false;

  /// The first member that opens, which gives the width and the type.
  [[nodiscard]] const DatasetInfo& sample() const;
};

/// The one reading of the file, or of the part that `selector` names. Throws `AmbiguousInput` if there are more.
[[nodiscard]] DatasetChoice chooseDatasets(const Catalogue& catalogue, std::string selector);

/// The deepest group that holds all of them; empty for the root.
[[nodiscard]] std::string_view commonGroup(std::span<const DatasetInfo* const> members);

/// Such as "[3, 30, 24] float32" or "120 datasets [n, 128] float16".
[[nodiscard]] std::string shapeOf(const DatasetChoice& reading);

}  // namespace coppice
