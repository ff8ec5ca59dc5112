#include "io/trees/CheckedTree.h"

#include "core/Error.h"
#include "tree/compare/Form.h"

namespace coppice {

Linkage checkedTree(std::span<const double> matrix, const std::string& place, std::span<const std::int64_t> lines) {
  if (const auto flaw = flawIn(matrix)) {
    const std::string line = lines.empty() ? "" : fmt::format(" (line {})", lines[flaw->row]);
    throw Error("{}: row {}{} {}. That is not a SciPy linkage matrix.", place, flaw->row, line, flaw->cause);
  }
  return readMatrix(static_cast<std::int32_t>(matrix.size() / 4 + 1), matrix.data());
}

}  // namespace coppice
