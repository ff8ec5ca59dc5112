#include "pool/cpu/Means.h"

#include <Eigen/Core>
#include <cmath>
#include <utility>
#include <vector>

#include "compute/RowMath.h"

namespace coppice {

void poolClusters(const SetView& set, std::span<const std::int32_t> labels, std::int32_t clusters, bool normalize,
                  float* means) {
  // Each cluster's rows as a chain, so that one sum at a time stays in the cache.
  constexpr std::int32_t none = -1;
  std::vector<std::int32_t> firstRow(clusters, none);
  std::vector<std::int32_t> nextRow(set.rows);
  for (std::int32_t row = set.rows - 1; row >= 0; --row) nextRow[row] = std::exchange(firstRow[labels[row]], row);

  Eigen::VectorXd sum(set.columns);
  Eigen::VectorXf narrow(set.columns);
  for (std::int64_t cluster = 0; cluster < clusters; ++cluster) {
    sum.setZero();
    double size = 0;
    for (std::int32_t row = firstRow[cluster]; row != none; row = nextRow[row], ++size) {
      if (set.scalar == Scalar::Float64) {
        sum += Eigen::Map<const Eigen::VectorXd>(reinterpret_cast<const double*>(set.row(row)), set.columns);
      } else {
        scaleRow(set, row, 1, narrow.data());
        sum += narrow.cast<double>();
      }
    }
    double divisor = normalize ? sum.norm() : size;
    if (normalize && !std::isnormal(divisor)) divisor = sum.stableNorm();
    Eigen::Map<Eigen::VectorXf>(means + cluster * set.columns, set.columns) =
        (sum * (divisor > 0 ? 1 / divisor : 0)).cast<float>();
  }
}

}  // namespace coppice
