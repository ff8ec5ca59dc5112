#include "io/trees/TreeColumns.h"

#include <algorithm>
#include <initializer_list>
#include <locale>

namespace coppice {
namespace {

/// "# Left child" becomes "leftchild".
std::string bare(std::string_view cell) {
  std::string name;
  // Qt adopts the user's locale, and in a Turkish one "I" is no capital "i".
  for (const char letter : cell) {
    if (std::isalnum(letter, std::locale::classic())) name += std::tolower(letter, std::locale::classic());
  }
  return name;
}

std::optional<std::size_t> columnCalled(const TextRow& header, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(header.cells, name, bare);
    if (found != header.cells.end()) return found - header.cells.begin();
  }
  return std::nullopt;
}

/// The first cell in front of the numbers that holds anything.
std::optional<std::size_t> labelIn(const TextRow& row, const TreeColumns& columns) {
  for (std::size_t column = 0; column < std::ranges::min(columns.numbers); ++column) {
    if (!row.cell(column).empty()) return column;
  }
  return std::nullopt;
}

}  // namespace

std::optional<TreeColumns> columnsNamedBy(const TextRow& header) {
  const auto left = columnCalled(header, {"left", "leftchild", "child1", "cluster1", "idx1", "id1", "c1", "a"});
  const auto right = columnCalled(header, {"right", "rightchild", "child2", "cluster2", "idx2", "id2", "c2", "b"});
  const auto height = columnCalled(header, {"height", "distance", "dist"});
  const auto size = columnCalled(header, {"size", "count", "samplecount", "leaves", "n"});
  if (!left || !right || !height || !size) return std::nullopt;
  TreeColumns columns{{*left, *right, *height, *size}, columnCalled(header, {"set"})};
  columns.labelIsSet = columns.label.has_value();
  if (!columns.label) columns.label = labelIn(header, columns);
  return columns;
}

TreeColumns columnsLike(const TextRow& row, bool hasSizes) {
  TreeColumns columns{.hasSizes = hasSizes};
  std::vector<std::size_t> numbers = row.numberColumns();
  if (!hasSizes) numbers.push_back(numbers.back());
  std::ranges::copy(numbers.end() - 4, numbers.end(), columns.numbers.begin());
  columns.label = labelIn(row, columns);
  return columns;
}

}  // namespace coppice
