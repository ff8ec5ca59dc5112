#include "ward/cpu/Rewriting.h"

#include <utility>

#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

/// Its loops select by counting, not by branching: a third of such branches would be mispredicted.
class Rewriter {
public:
  Rewriter(const Squares& squares, std::vector<float>& sizes, GrowingTree& tree)
      : tree_(tree),
        sizes_(sizes),
        room_(kernels::padded(squares.rows) + 1),
        spare_(squares.spare),
        band_(squares.spare + kernels::padded(squares.rows) * squares.stride) {
    sizes_.resize(room_, 1);
    matrix_ = {squares.numbers, squares.stride, squares.rows, sizes_.data()};
    for (std::int64_t i = 0; i < matrix_.count; ++i) {
      matrix_.row(i)[i] = kernels::infinity;
      std::fill(matrix_.row(i) + matrix_.count, matrix_.row(i) + kernels::padded(matrix_.count), kernels::infinity);
    }
    kernels::searchRows(matrix_, {nearest_.data(), nearestSquares_.data()});
  }

  [[nodiscard]] const kernels::Matrix& matrix() const { return matrix_; }

  [[nodiscard]] std::int64_t findPairs() {
    std::int64_t found = 0;
    for (std::int32_t i = 0; i < matrix_.count; ++i) {
      pairs_[found] = {i, nearest_[i], nearestSquares_[i]};
      found += static_cast<int>(i < nearest_[i]) & static_cast<int>(nearest_[nearest_[i]] == i);
    }
    return found;
  }

  void merge(std::int64_t pairCount) {
    for (std::int64_t i = 0; i < pairCount; ++i) {
      sources_[i] = pairs_[i].into;
      nextSizes_[i] = sizes_[pairs_[i].into] + sizes_[pairs_[i].from];
      nextTops_[i] = tree_.join(pairs_[i]);
    }
    const std::int64_t count = appendUnpaired(pairCount);
    const kernels::Matrix next{std::exchange(spare_, matrix_.numbers), strideFor(count), count, nextSizes_.data()};
    kernels::rewrite(matrix_, {pairs_.data(), pairCount, sources_.data()}, next,
                     {nearest_.data(), nearestSquares_.data()}, band_);
    matrix_ = next;
    sizes_.swap(nextSizes_);
    tree_.tops.swap(nextTops_);
  }

private:
  std::int64_t appendUnpaired(std::int64_t count) {
    for (std::int32_t i = 0; i < matrix_.count; ++i) {
      sources_[count] = i;
      nextSizes_[count] = sizes_[i];
      nextTops_[count] = tree_.tops[i];
      count += static_cast<int>(nearest_[nearest_[i]] != i);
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
  std::vector<std::int32_t> nearest_ = std::vector<std::int32_t>(room_);
  std::vector<float> nearestSquares_ = std::vector<float>(room_);
  std::vector<kernels::Pair> pairs_ = std::vector<kernels::Pair>(room_);
  std::vector<std::int32_t> sources_ = std::vector<std::int32_t>(room_);
  std::vector<float> nextSizes_ = std::vector<float>(room_, 1);
  std::vector<NodeId> nextTops_ = std::vector<NodeId>(room_);
};

}  // namespace

void mergeByRewriting(Squares& squares, std::vector<float>& sizes, GrowingTree& tree) {
  Rewriter rewriter(squares, sizes, tree);
  const kernels::Matrix& matrix = rewriter.matrix();
  // A round costs the entries that it reads and spares the chain those that it removes. Good rounds pay for poor ones.
  const std::int64_t entries = matrix.count * matrix.count;
  for (std::int64_t read = entries;; read += matrix.count * matrix.count) {
    const std::int64_t pairs = rewriter.findPairs();
    const std::int64_t remaining = matrix.count - pairs;
    if (pairs == 0 || read > tuning::readsPerRemovedEntry * (entries - remaining * remaining)) break;
    rewriter.merge(pairs);
  }
  squares = {matrix.numbers, static_cast<std::int32_t>(matrix.count), matrix.stride, squares.unit};
  sizes.resize(matrix.count);
  tree.tops.resize(matrix.count);
}

}  // namespace coppice
