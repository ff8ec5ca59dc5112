#include "tree/Dendrogram.h"

#include <utility>

namespace coppice {

Dendrogram::Dendrogram(Linkage tree)
    : tree_(std::move(tree)),
      parent_(tree_.nodes(), noParent),
      firstPosition_(tree_.nodes()),
      stem_(tree_.nodes()),
      leafOrder_(tree_.leaves) {
  for (NodeId node = tree_.root(); node >= tree_.leaves; --node) {
    const Merge& merge = tree_.mergeOf(node);
    parent_[merge.left] = parent_[merge.right] = node;
    firstPosition_[merge.left] = firstPosition_[node];
    firstPosition_[merge.right] = firstPosition_[node] + tree_.sizeOf(merge.left);
  }
  for (NodeId leaf = 0; leaf < tree_.leaves; ++leaf) {
    leafOrder_[firstPosition_[leaf]] = leaf;
    stem_[leaf] = firstPosition_[leaf];
  }
  for (NodeId node = tree_.leaves; node < tree_.nodes(); ++node) {
    stem_[node] = (stem_[tree_.mergeOf(node).left] + stem_[tree_.mergeOf(node).right]) / 2;
  }
}

std::vector<NodeId> Dendrogram::clusters(const Cut& cut) const {
  std::vector<NodeId> tops;
  if (tree_.leaves == 0) return tops;
  tops.reserve(cut.clusters);
  std::vector<NodeId> pending{tree_.root()};
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (node < tree_.leaves + cut.merges) {
      tops.push_back(node);
    } else {
      pending.push_back(tree_.mergeOf(node).right);
      pending.push_back(tree_.mergeOf(node).left);
    }
  }
  return tops;
}

}  // namespace coppice
