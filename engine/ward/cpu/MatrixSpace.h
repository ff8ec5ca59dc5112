#pragma once

#include <vector>

#include "ward/cpu/Space.h"
#include "ward/cpu/Squares.h"

namespace coppice {

/// Clusters as a matrix of weights `W(i,j) = (nᵢ + nⱼ)·d²(i,j)`, in which a merge is a sum: see "Weights" in
/// resources/docs/ward.md.
///
/// No column is ever written, as that costs a cache miss for each row. Merges go into a log, and a row applies those
/// that it has missed when it is next read.
class MatrixSpace final : public Space {
public:
  /// Takes over the matrix of clusters that have `sizes`, and turns each row into weights when it is first read.
  MatrixSpace(const Squares& squares, std::vector<float> sizes, const Progress& progress);

  [[nodiscard]] kernels::Nearest visit(std::int32_t slot, float bound) override;
  void search(std::span<const std::int32_t> slots, std::span<kernels::Nearest> nearest) override;
  void merge(std::span<const Pair> pairs) override;

private:
  float* currentRow(std::int32_t slot);
  [[nodiscard]] kernels::Step stepOf(const Pair& pair, std::size_t turn) const;

  const Progress& progress_;
  kernels::Matrix weights_;
  std::vector<float> firstSizes_;
  std::vector<float> sizes_;
  /// NaN for the hidden, the dead and the padding.
  std::vector<float> visibleSizes_;
  std::vector<kernels::Step> log_;
  /// How much of the log each row has applied; -1 before it is first read.
  std::vector<std::int32_t> applied_;
};

}  // namespace coppice
