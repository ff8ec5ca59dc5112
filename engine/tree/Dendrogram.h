#pragma once

#include <span>
#include <vector>

#include "tree/Cut.h"

namespace coppice {

/// A tree laid out once, left children first as SciPy draws it. Every node is then a run of leaf positions.
class Dendrogram {
public:
  static constexpr NodeId noParent = -1;

  Dendrogram() = default;
  explicit Dendrogram(Linkage tree);

  [[nodiscard]] const Linkage& tree() const { return tree_; }
  [[nodiscard]] NodeId parentOf(NodeId node) const { return parent_[node]; }
  /// The leaves from left to right: SciPy's `leaves_list`.
  [[nodiscard]] std::span<const NodeId> leafOrder() const { return leafOrder_; }
  [[nodiscard]] std::span<const NodeId> leavesUnder(NodeId node) const {
    return leafOrder().subspan(firstPosition_[node], tree_.sizeOf(node));
  }
  /// The position of the node's leftmost leaf.
  [[nodiscard]] std::int32_t firstPosition(NodeId node) const { return firstPosition_[node]; }
  /// Where the node's stem stands: a leaf at its position, a merge midway between its children.
  [[nodiscard]] double stemOf(NodeId node) const { return stem_[node]; }
  /// The top node of each cluster, from left to right.
  [[nodiscard]] std::vector<NodeId> clusters(const Cut& cut) const;

private:
  Linkage tree_;
  std::vector<NodeId> parent_;
  std::vector<std::int32_t> firstPosition_;
  std::vector<double> stem_;
  std::vector<NodeId> leafOrder_;
};

}  // namespace coppice
