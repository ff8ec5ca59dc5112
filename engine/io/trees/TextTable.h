#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coppice {

struct TextRow {
  /// From 1, as an editor counts.
  std::int64_t line = 1;
  /// Without the spaces and quotes around them, and without empty cells at the end.
  std::vector<std::string> cells;

  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
  /// The columns that hold numbers.
  [[nodiscard]] std::vector<std::size_t> numberColumns() const;
};

/// A whole cell as a number, with a decimal point or a decimal comma.
[[nodiscard]] std::optional<double> numberIn(std::string_view cell);

/// Calls `take` for each row that is not empty. A space as the separator stands for any run of spaces.
void splitTable(std::string_view text, char separator, const std::function<void(const TextRow&)>& take);

/// The same, with cells parted by commas, semicolons, tabs, bars or spaces: whichever
/// gives the most rows of `numbersInRow` numbers.
void readTable(std::string_view text, std::size_t numbersInRow, const std::function<void(const TextRow&)>& take);

}  // namespace coppice
