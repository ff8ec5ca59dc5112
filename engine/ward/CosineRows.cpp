#include "ward/CosineRows.h"

#include <algorithm>
#include <array>
#include <limits>

#include "compute/Parallel.h"
#include "ward/Zeros.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ward/CosineRows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <std::int64_t Vectors, typename Tag>
HWY_INLINE std::int64_t addColumns(Tag d, std::int64_t column, const double* weights, const double* rows,
                                   std::int64_t count, std::int64_t width, double* sum) {
  constexpr std::int64_t lanes = hn::MaxLanes(Tag());
  for (; column + Vectors * lanes <= width; column += Vectors * lanes) {
    std::array<hn::Vec<Tag>, Vectors> sums;
#pragma GCC unroll 8
    for (std::int64_t v = 0; v < Vectors; ++v) sums[v] = hn::LoadU(d, sum + column + v * lanes);
    for (std::int64_t k = 0; k < count; ++k) {
#pragma GCC unroll 8
      for (std::int64_t v = 0; v < Vectors; ++v) {
        sums[v] = hn::MulAdd(hn::Set(d, weights[k]), hn::LoadU(d, rows + k * width + column + v * lanes), sums[v]);
      }
    }
#pragma GCC unroll 8
    for (std::int64_t v = 0; v < Vectors; ++v) hn::StoreU(sums[v], d, sum + column + v * lanes);
  }
  return column;
}

/// Adds `count` weighted rows of `width` numbers to `sum`.
void addWeightedRows(const double* weights, const double* rows, std::int64_t count, std::int64_t width, double* sum) {
  std::int64_t column = addColumns<8>(hn::ScalableTag<double>(), 0, weights, rows, count, width, sum);
  column = addColumns<2>(hn::ScalableTag<double>(), column, weights, rows, count, width, sum);
  addColumns<1>(hn::CappedTag<double, 1>(), column, weights, rows, count, width, sum);
}

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <Eigen/Cholesky>

namespace coppice {
namespace {

HWY_EXPORT(addWeightedRows);

using MatrixView = Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

/// Eigen's product rounds a row by where it stands; this one treats all rows alike.
std::vector<double> product(const double* left, const double* right, std::int64_t rows, std::int64_t inner,
                            std::int64_t columns, const Progress& progress) {
  constexpr std::int64_t band = 24;
  std::vector<double> result = zeros<double>(rows * columns, progress);
  forRuns(rows, (1 << 24) / (inner * columns), [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t k = 0; k < inner; k += band) {
      for (std::int64_t row = first; row < last; ++row) {
        progress.throwIfCancelled();
        HWY_DYNAMIC_DISPATCH(addWeightedRows)
        (left + row * inner + k, right + k * columns, std::min(band, inner - k), columns, &result[row * columns]);
      }
    }
  });
  return result;
}

std::vector<double> transposeOf(const std::vector<double>& numbers, std::int64_t rows, std::int64_t columns,
                                const Progress& progress) {
  std::vector<double> transposed = zeros<double>(numbers.size(), progress);
  for (std::int64_t row = 0; row < rows; ++row) {
    progress.throwIfCancelled();
    for (std::int64_t k = 0; k < columns; ++k) transposed[k * rows + row] = numbers[row * columns + k];
  }
  return transposed;
}

/// Replaces a positive definite matrix by the lower triangle L with LLᵀ equal to it. It goes block by block, so that
/// the job can stop: the whole takes a minute for ten thousand columns.
void factor(MatrixView matrix, const Progress& progress) {
  constexpr Eigen::Index side = 128;
  for (Eigen::Index top = 0; top < matrix.rows(); top += side) {
    auto band = matrix.middleRows(top, std::min(side, matrix.rows() - top));
    for (Eigen::Index left = 0; left <= top; left += side) {
      progress.throwIfCancelled();
      const Eigen::Index width = std::min(side, matrix.cols() - left);
      auto block = band.middleCols(left, width);
      block.noalias() -= band.leftCols(left) * matrix.block(left, 0, width, left).transpose();
      if (left == top) {
        block = Eigen::MatrixXd(Eigen::MatrixXd(block).llt().matrixL());
      } else {
        const auto corner = matrix.block(left, left, width, width).transpose();
        corner.triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(block);
      }
    }
    band.rightCols(matrix.cols() - top - band.rows()).setZero();
  }
}

}  // namespace

std::vector<double> cosineRowPoints(const std::vector<double>& numbers, std::int32_t rows, std::int32_t columns,
                                    const Progress& progress) {
  const std::vector<double> transposed = transposeOf(numbers, rows, columns, progress);
  if (rows <= columns) return product(numbers.data(), transposed.data(), rows, columns, rows, progress);

  // With XᵀX = LLᵀ, the rows of XL lie as far apart as those of XXᵀ.
  std::vector<double> square = product(transposed.data(), numbers.data(), columns, rows, columns, progress);
  MatrixView gram(square.data(), columns, columns);
  // The nudge lets a singular XᵀX be factored. It follows each column's size, as `dot-rows` takes rows of any length.
  gram.diagonal().array() = gram.diagonal().array() * (1 + 1e-12 * columns) + std::numeric_limits<double>::min();
  factor(gram, progress);
  return product(numbers.data(), square.data(), rows, columns, columns, progress);
}

}  // namespace coppice
#endif
