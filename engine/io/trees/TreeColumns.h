#pragma once

#include <array>
#include <optional>

#include "io/trees/TextTable.h"

namespace coppice {

/// Where a table keeps the parts of a linkage.
struct TreeColumns {
  static constexpr std::array<std::string_view, 4> meanings{"left id", "right id", "height", "size"};

  /// In the order of `meanings`.
  std::array<std::size_t, 4> numbers{};
  /// The sets' names or, unless the header says so, perhaps a row index.
  std::optional<std::size_t> label;
  bool labelIsSet = false;
  /// MATLAB and R give none. The last of `numbers` is then the height again.
  bool hasSizes = true;
};

/// The columns, if `header` calls all four by names that are in common use.
[[nodiscard]] std::optional<TreeColumns> columnsNamedBy(const TextRow& header);

/// The last four numbers of a row that has as many or, without sizes, the last three. What stands before them is a
/// label.
[[nodiscard]] TreeColumns columnsLike(const TextRow& row, bool hasSizes);

}  // namespace coppice
