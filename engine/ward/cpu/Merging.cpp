#include "ward/cpu/Merging.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace coppice {
namespace {

using kernels::Nearest;

constexpr NodeId gone = -1;

class Merger {
public:
  Merger(Space& space, std::int32_t leaves, double unit, const Progress& progress)
      : space_(space), leaves_(leaves), unit_(unit), progress_(progress), nodes_(leaves) {
    std::iota(nodes_.begin(), nodes_.end(), 0);
    joins_.reserve(leaves);
  }

  /// Steps from a cluster to its nearest until two are each other's nearest: under 3n searches on any input.
  /// Clusters on the chain are hidden, so it cannot loop even where rounding makes distances asymmetric.
  void mergeByChain() {
    std::vector<Nearest> chain;
    std::int32_t start = 0;
    for (std::int64_t step = 1; live() > 1; ++step) {
      while (nodes_[start] == gone) ++start;
      if (chain.empty()) chain.push_back({start, std::numeric_limits<float>::infinity()});
      const Nearest tip = chain.back();
      if (const Nearest next = space_.visit(tip.slot, tip.squared); next.slot >= 0) {
        chain.push_back(next);
      } else {
        const std::int32_t other = chain[chain.size() - 2].slot;
        const Pair pair{std::min(tip.slot, other), std::max(tip.slot, other), tip.squared};
        merge({&pair, 1});
        chain.resize(chain.size() - 2);
      }
      if (step % 256 == 0) progress_.throwIfCancelled();
    }
  }

  [[nodiscard]] Linkage tree() const { return sortAndNumber(leaves_, joins_); }

private:
  [[nodiscard]] std::int64_t live() const { return leaves_ - std::ssize(joins_); }

  void merge(std::span<const Pair> pairs) {
    space_.merge(pairs);
    for (const Pair& pair : pairs) {
      const auto node = static_cast<NodeId>(leaves_ + joins_.size());
      joins_.push_back({nodes_[pair.into], nodes_[pair.from], std::sqrt(std::max<double>(pair.squared, 0)) * unit_});
      nodes_[pair.into] = node;
      nodes_[pair.from] = gone;
    }
  }

  Space& space_;
  std::int32_t leaves_;
  double unit_;
  const Progress& progress_;
  /// The node in each slot.
  std::vector<NodeId> nodes_;
  std::vector<Join> joins_;
};

}  // namespace

Linkage mergeAll(Space& space, std::int32_t leaves, double unit, const Progress& progress) {
  Merger merger(space, leaves, unit, progress);
  merger.mergeByChain();
  return merger.tree();
}

}  // namespace coppice
