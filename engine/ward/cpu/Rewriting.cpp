#include "ward/cpu/Rewriting.h"

#include <algorithm>
#include <utility>

#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

class Rewriter {
public:
  Rewriter(const Squares& squares, std::vector<float>& sizes, GrowingTree& tree)
      : tree_(tree),
        sizes_(sizes),
        room_(kernels::padded(squares.rows)),
        spare_(squares.spare),
        band_(squares.spare + kernels::padded(squares.rows) * squares.stride) {
    sizes_.resize(room_, 1);
    matrix_ = {squares.numbers, squares.stride, squares.rows, sizes_.data()};
  }

  [[nodiscard]] const kernels::Matrix& matrix() const { return matrix_; }

  /// Merges the pairs of a round that has started.
  void merge(Pairing& pairing) {
    const std::span<const kernels::Pair> pairs = pairing.uniteAllPairs(matrix_);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      sources_[i] = pairs[i].into;
      nextSizes_[i] = sizes_[pairs[i].into] + sizes_[pairs[i].from];
      nextTops_[i] = tree_.join(pairs[i]);
    }
    const std::int64_t count = appendUnpaired(pairing, std::ssize(pairs));
    const kernels::Matrix next{std::exchange(spare_, matrix_.numbers), strideFor(count), count, nextSizes_.data()};
    kernels::rewrite(matrix_, {pairs.data(), std::ssize(pairs), sources_.data()}, next, pairing.neighbours(), band_);
    matrix_ = next;
    sizes_.swap(nextSizes_);
    tree_.tops.swap(nextTops_);
  }

private:
  /// Without branches, a third of which would be mispredicted.
  std::int64_t appendUnpaired(const Pairing& pairing, std::int64_t count) {
    for (std::int32_t i = 0; i < matrix_.count; ++i) {
      sources_[count] = i;
      nextSizes_[count] = sizes_[i];
      nextTops_[count] = tree_.tops[i];
      count += 1 - pairing.timesTaken(i);
    }
    // The last band is filled up with any row that exists.
    std::fill(sources_.begin() + count, sources_.begin() + kernels::padded(count), 0);
    return count;
  }

  GrowingTree& tree_;
  std::vector<float>& sizes_;
  std::size_t room_;
  float* spare_;
  float* band_;
  kernels::Matrix matrix_{};
  std::vector<std::int32_t> sources_ = std::vector<std::int32_t>(room_);
  std::vector<float> nextSizes_ = std::vector<float>(room_, 1);
  std::vector<NodeId> nextTops_ = std::vector<NodeId>(room_);
};

}  // namespace

void mergeByRewriting(Squares& squares, std::vector<float>& sizes, GrowingTree& tree) {
  Rewriter rewriter(squares, sizes, tree);
  Pairing& pairing = squares.pairing;
  const kernels::Matrix& matrix = rewriter.matrix();
  // A round costs the entries that it reads and spares the chain those that it removes. Good rounds pay for poor ones.
  const std::int64_t entries = matrix.count * matrix.count;
  for (std::int64_t read = entries;; read += matrix.count * matrix.count) {
    const std::int64_t pairs = pairing.startRound(static_cast<std::int32_t>(matrix.count));
    const std::int64_t remaining = matrix.count - pairs;
    if (pairs == 0 || read > tuning::readsPerRemovedEntry * (entries - remaining * remaining)) break;
    rewriter.merge(pairing);
  }
  squares.numbers = matrix.numbers;
  squares.rows = static_cast<std::int32_t>(matrix.count);
  squares.stride = matrix.stride;
  sizes.resize(matrix.count);
  tree.tops.resize(matrix.count);
}

}  // namespace coppice
