#include "io/trees/CheckedTree.h"

#include <algorithm>
#include <cmath>

#include "core/Error.h"
#include "tree/compare/LinkageCheck.h"

namespace coppice {
namespace {

/// The rows of a whole tree that the matrix begins with and goes on after.
std::optional<std::size_t> firstOfSeveralTrees(std::span<const double> matrix) {
  for (std::size_t rows = 2; 4 * rows < matrix.size(); ++rows) {
    const auto last = matrix.subspan(4 * (rows - 1), 4);
    const auto leaves = static_cast<double>(rows + 1);
    const bool isRoot = last[3] == leaves && std::max(last[0], last[1]) == 2 * leaves - 3;
    if (isRoot) return flawIn(matrix.first(4 * rows)) ? std::nullopt : std::optional(rows);
  }
  return std::nullopt;
}

}  // namespace

Linkage checkedTree(std::span<const double> matrix, const std::string& place, std::span<const std::int64_t> lines) {
  if (const auto flaw = flawIn(matrix)) {
    if (const auto rows = firstOfSeveralTrees(matrix)) {
      throw Error("{}: the first {} rows are a whole tree, and more follow. Give each tree its set's name.", place,
                  *rows);
    }
    const std::string line = lines.empty() ? "" : fmt::format(" (line {})", lines[flaw->row]);
    throw Error("{}: row {}{} {}. That is not a SciPy linkage matrix.", place, flaw->row, line, flaw->cause);
  }
  return readMatrix(static_cast<std::int32_t>(matrix.size() / 4 + 1), matrix.data());
}

bool convertFromMatlabOrR(std::span<double> matrix) {
  const double leaves = static_cast<double>(matrix.size()) / 4 + 1;
  const bool fromR = !matrix.empty() && matrix[0] < 0;
  for (std::size_t at = 0; at < matrix.size(); at += 4) {
    matrix[at + 3] = 0;
    for (double& id : matrix.subspan(at, 2)) {
      if (id == 0) return false;
      id = fromR && id > 0 ? leaves + id - 1 : std::abs(id) - 1;
      // `checkedTree` finds an id that is out of range.
      const double merge = id - leaves;
      matrix[at + 3] +=
          merge >= 0 && 4 * merge < static_cast<double>(at) ? matrix[4 * static_cast<std::size_t>(merge) + 3] : 1;
    }
  }
  return true;
}

}  // namespace coppice
