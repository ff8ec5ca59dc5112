#include "ward/cpu/Merging.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/Parallel.h"
#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

using kernels::Nearest;

constexpr NodeId gone = -1;

/// Ward is reducible: two clusters that are each other's nearest may merge at any time, and a merge brings no third
/// cluster closer than its nearest was. Here are two ways to find such pairs.
class Merger {
public:
  Merger(Space& space, GrowingTree& tree, const Progress& progress)
      : space_(space),
        tree_(tree),
        progress_(progress),
        nodes_(tree.tops),
        slots_(static_cast<std::int32_t>(nodes_.size())) {}

  [[nodiscard]] std::int64_t live() const { return tree_.leaves - std::ssize(tree_.joins); }

  /// Steps from a cluster to its nearest until two are each other's: under 3n searches on any input, on one thread.
  /// Clusters on the chain are hidden, so it cannot loop even where rounding makes distances asymmetric.
  void mergeByChain(std::int64_t target) {
    std::vector<Nearest> chain;
    std::int32_t start = 0;
    for (std::int64_t step = 1; live() > target || !chain.empty(); ++step) {
      progress_.throwIfCancelled();
      if (chain.empty()) {
        while (nodes_[start] == gone) start = start + 1 < slots_ ? start + 1 : 0;
        chain.push_back({start, kernels::infinity});
        // Starting elsewhere each time keeps trees of tied clusters shallow, and with them the rounding.
        start = start + 1 < slots_ ? start + 1 : 0;
      }
      const Nearest tip = chain.back();
      if (const Nearest next = space_.visit(tip.slot, tip.squared); next.slot >= 0) {
        chain.push_back(next);
      } else {
        const std::int32_t other = chain[chain.size() - 2].slot;
        const Pair pair{std::min(tip.slot, other), std::max(tip.slot, other), tip.squared};
        merge({&pair, 1});
        chain.resize(chain.size() - 2);
      }
      if (step % 512 == 0) report();
    }
  }

  /// Searches on every thread and merges all reciprocal pairs, until a round finds too few to repay its searches.
  void mergeByRounds() {
    std::vector<std::int32_t> slots(slots_);
    std::iota(slots.begin(), slots.end(), 0);
    const auto isGone = [&](std::int32_t slot) { return nodes_[slot] == gone; };
    std::erase_if(slots, isGone);
    std::vector<std::int32_t> stale = slots;
    std::vector<Nearest> nearest(slots_);
    while (live() > 1) {
      search(stale, nearest);
      const std::vector<Pair> pairs = reciprocalPairs(slots, nearest);
      const auto firstNewNode = tree_.nextNode();
      merge(pairs);
      if (std::ssize(pairs) * tuning::searchesPerMerge < std::ssize(stale) + live() / 8) return;

      std::erase_if(slots, isGone);
      stale.clear();
      for (const std::int32_t slot : slots) {
        if (isGone(nearest[slot].slot) || nodes_[nearest[slot].slot] >= firstNewNode) stale.push_back(slot);
      }
    }
  }

private:
  static std::vector<Pair> reciprocalPairs(std::span<const std::int32_t> slots, std::span<const Nearest> nearest) {
    std::vector<Pair> pairs;
    for (const std::int32_t slot : slots) {
      const auto [other, squared] = nearest[slot];
      if (slot < other && nearest[other].slot == slot) pairs.push_back({slot, other, squared});
    }
    return pairs;
  }

  /// In portions, between which progress is reported.
  void search(std::span<const std::int32_t> slots, std::span<Nearest> nearest) {
    std::vector<Nearest> found(std::size_t{512} * threadsAtHand());
    while (!slots.empty()) {
      const auto portion = slots.first(std::min(found.size(), slots.size()));
      space_.search(portion, found);
      for (std::size_t i = 0; i < portion.size(); ++i) nearest[portion[i]] = found[i];
      slots = slots.subspan(portion.size());
      report();
    }
  }

  void merge(std::span<const Pair> pairs) {
    space_.merge(pairs);
    for (const Pair& pair : pairs) {
      nodes_[pair.into] = tree_.join(pair);
      nodes_[pair.from] = gone;
    }
  }

  void report() const { progress_.report(1 - std::pow(static_cast<double>(live()) / tree_.leaves, 2)); }

  Space& space_;
  GrowingTree& tree_;
  const Progress& progress_;
  std::vector<NodeId>& nodes_;
  std::int32_t slots_;
};

}  // namespace

void mergeAll(Space& space, GrowingTree& tree, const Progress& progress) {
  // The way depends on the set alone, never on the thread count: the two ways break ties differently.
  Merger merger(space, tree, progress);
  while (merger.live() > tuning::rowsForChainAlone) {
    merger.mergeByRounds();
    merger.mergeByChain(std::max<std::int64_t>(merger.live() / 2, 1));
  }
  merger.mergeByChain(1);
}

}  // namespace coppice
