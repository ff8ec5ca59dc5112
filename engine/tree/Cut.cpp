#include "tree/Cut.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace coppice {

Cut cutAtCount(const Linkage& tree, std::int32_t clusters) {
  clusters = std::max(clusters, 1);
  if (clusters >= tree.leaves) return {0, tree.leaves, true};
  return cutAtHeight(tree, tree.merges[tree.leaves - clusters - 1].height);
}

Cut cutAtHeight(const Linkage& tree, double height) {
  const auto made = std::partition_point(tree.merges.begin(), tree.merges.end(),
                                         [&](const Merge& merge) { return merge.height <= height; });
  const auto merges = static_cast<std::int32_t>(made - tree.merges.begin());
  return {merges, tree.leaves - merges, false};
}

Cut cutBy(const Linkage& tree, const CutRule& rule) {
  if (rule.kind == CutRule::Kind::Height) return cutAtHeight(tree, rule.value);
  return cutAtCount(tree, rule.clustersFor(tree.leaves));
}

double heightOf(const Linkage& tree, const Cut& cut) {
  return cut.merges == 0 ? 0 : tree.merges[cut.merges - 1].height;
}

std::vector<std::int32_t> leafLabels(const Linkage& tree, const Cut& cut) {
  std::vector<std::int32_t> firstLabel(tree.nodes());
  if (cut.labelsByRow) {
    std::iota(firstLabel.begin(), firstLabel.end(), 0);
    firstLabel.resize(tree.leaves);
    return firstLabel;
  }

  const NodeId firstAboveCut = tree.leaves + cut.merges;
  std::vector<std::int32_t> clustersUnder(tree.nodes(), 1);
  for (NodeId node = firstAboveCut; node < tree.nodes(); ++node) {
    clustersUnder[node] = clustersUnder[tree.mergeOf(node).left] + clustersUnder[tree.mergeOf(node).right];
  }
  for (NodeId node = tree.root(); node >= tree.leaves; --node) {
    NodeId first = tree.mergeOf(node).left;
    NodeId second = tree.mergeOf(node).right;
    // fcluster walks inner children before leaves.
    if (tree.isLeaf(first) && !tree.isLeaf(second)) std::swap(first, second);
    firstLabel[first] = firstLabel[node];
    firstLabel[second] = firstLabel[node] + (node >= firstAboveCut ? clustersUnder[first] : 0);
  }
  firstLabel.resize(tree.leaves);
  return firstLabel;
}

std::vector<std::int32_t> rowLabels(std::vector<std::int32_t> leafLabels, std::int32_t protectedRows) {
  for (std::int32_t& label : leafLabels) label += protectedRows;
  leafLabels.insert(leafLabels.begin(), protectedRows, 0);
  std::iota(leafLabels.begin(), leafLabels.begin() + protectedRows, 0);
  return leafLabels;
}

}  // namespace coppice
