#pragma once

#include <vector>

#include "ward/cpu/Space.h"
#include "ward/cpu/Weights.h"

namespace coppice {

/// Clusters as a matrix of weights `W(i,j) = (nᵢ + nⱼ)·d²(i,j)`, in which a merge is a sum:
/// `W(AB,K) = W(A,K) + W(B,K) - n_K·d²(A,B)`.
///
/// No column is ever written, as that costs a cache miss for each row. Merges go into a log, and a row applies those
/// that it has missed when it is next read.
class MatrixSpace final : public Space {
public:
  explicit MatrixSpace(const Weights& weights);

  [[nodiscard]] kernels::Nearest visit(std::int32_t slot, float bound) override;
  void search(std::span<const std::int32_t> slots, std::span<kernels::Nearest> nearest) override;
  void merge(std::span<const Pair> pairs) override;

private:
  float* currentRow(std::int32_t slot);

  Weights weights_;
  std::vector<float> sizes_;
  /// NaN for the hidden, the dead and the padding.
  std::vector<float> visibleSizes_;
  std::vector<Pair> log_;
  /// How much of the log each row has applied.
  std::vector<std::size_t> applied_;
};

}  // namespace coppice
