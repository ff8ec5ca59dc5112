#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/Progress.h"

namespace coppice {

/// A line of a table that is mostly numbers, kept in little more memory than they take.
struct TextLine {
  /// From 1, as an editor counts.
  std::int64_t number = 1;
  /// One for each cell; 0 where the cell is no number.
  std::vector<double> values;
  /// The cells that are no numbers, by column.
  std::map<std::size_t, std::string> texts;
  /// The first cell that is not empty, as written: the token "007" is not 7.
  std::string lead;
  /// The first numbers written with a point and with a comma, after the lead. Empty if there are none.
  std::string withPoint;
  std::string withComma;

  [[nodiscard]] bool isNumber(std::size_t column) const { return column < values.size() && !texts.contains(column); }
  [[nodiscard]] std::size_t numbers() const { return values.size() - texts.size(); }
  [[nodiscard]] std::string cell(std::size_t column) const;
};

/// The lines that are not empty, less any empty columns at the table's left.
[[nodiscard]] std::vector<TextLine> linesOf(std::string_view text, const Progress& progress);

}  // namespace coppice
