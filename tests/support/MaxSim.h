#pragma once

#include "support/Oracle.h"
#include "tree/Cut.h"

/// Pooling and searching by the book, in float64.
namespace coppice::oracle {

/// A mean for each label, divided by its length to the power. The rows before the tree's leaves are protected.
[[nodiscard]] Matrix pooled(const Matrix& rows, const Linkage& tree, const Cut& cut, double power);

[[nodiscard]] double product(const Matrix& query, int token, const Matrix& document, int row);
[[nodiscard]] double bestProduct(const Matrix& query, int token, const Matrix& document);
[[nodiscard]] double maxSim(const Matrix& query, const Matrix& document);

}  // namespace coppice::oracle
