#pragma once

#include <functional>
#include <map>

#include "io/layout/Layout.h"
#include "io/layout/RowRuns.h"

namespace coppice {

/// One array for all sets, [T, d] or [S, N, d], and those of its companions that there are.
struct Stack {
  /// What the description calls the vectors.
  std::string name;
  std::unique_ptr<Array> vectors;
  std::optional<Numbers> offsets;
  std::optional<Numbers> lengths;
  std::unique_ptr<const Array> mask;
  std::unique_ptr<const Array> tokens;
  std::unique_ptr<const Array> coordinates;
  /// Each opens an array with an entry for each stored row.
  std::map<std::string, std::function<std::unique_ptr<Array>()>> rowValues;
};

[[nodiscard]] std::unique_ptr<Layout> oneArrayLayout(Stack stack, const InputOptions& options,
                                                     const Progress& progress);

}  // namespace coppice
