#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace coppice {

/// Ids below the leaf count are leaves; merge i makes node `leaves + i`.
using NodeId = std::int32_t;

/// One row of a SciPy linkage matrix.
struct Merge {
  NodeId left;
  NodeId right;
  double height;
  std::int32_t size;

  bool operator==(const Merge&) const = default;
};

/// A whole tree, its merges sorted by height. With fewer than two leaves it has none.
struct Linkage {
  std::int32_t leaves = 0;
  std::vector<Merge> merges;

  [[nodiscard]] NodeId nodes() const { return leaves + static_cast<NodeId>(merges.size()); }
  [[nodiscard]] NodeId root() const { return nodes() - 1; }
  [[nodiscard]] bool isLeaf(NodeId node) const { return node < leaves; }
  [[nodiscard]] const Merge& mergeOf(NodeId node) const { return merges[node - leaves]; }
  [[nodiscard]] std::int32_t sizeOf(NodeId node) const { return isLeaf(node) ? 1 : mergeOf(node).size; }
  [[nodiscard]] double heightOf(NodeId node) const { return isLeaf(node) ? 0 : mergeOf(node).height; }

  bool operator==(const Linkage&) const = default;
};

/// A merge as an algorithm finds it. Join i makes node `leaves + i`, so children come before their parent.
struct Join {
  NodeId first;
  NodeId second;
  double height;
};

/// Lifts each parent to its children's height, which is 0 for a leaf, sorts by height (stable) and numbers the nodes as
/// SciPy does. No height may be a NaN.
[[nodiscard]] Linkage sortAndNumber(std::int32_t leaves, std::span<const Join> joins);

/// Fills `matrix` with SciPy's four numbers for each merge.
void writeMatrix(const Linkage& tree, double* matrix);

/// The reverse of `writeMatrix`, for a matrix that is known to be a tree.
[[nodiscard]] Linkage readMatrix(std::int32_t leaves, const double* matrix);

}  // namespace coppice
