#include "pipeline/Pool.h"

#include <Eigen/Core>
#include <cmath>
#include <utility>
#include <vector>

namespace coppice {

void poolClusters(const SetView& set, std::span<const std::int32_t> labels, std::int32_t clusters, bool normalize,
                  float* means) {
  // Each cluster's rows as a chain, so that one sum at a time stays in the cache.
  constexpr std::int32_t none = -1;
  std::vector<std::int32_t> firstRow(clusters, none);
  std::vector<std::int32_t> nextRow(set.rows);
  for (std::int32_t row = set.rows - 1; row >= 0; --row) nextRow[row] = std::exchange(firstRow[labels[row]], row);

  Eigen::VectorXd sum(set.columns);
  Eigen::VectorXd vector(set.columns);
  for (std::int64_t cluster = 0; cluster < clusters; ++cluster) {
    set.readRow(firstRow[cluster], sum.data());
    double size = 1;
    for (std::int32_t row = nextRow[firstRow[cluster]]; row != none; row = nextRow[row], ++size) {
      set.readRow(row, vector.data());
      sum += vector;
    }
    double divisor = normalize ? sum.norm() : size;
    if (normalize && !std::isnormal(divisor)) divisor = sum.stableNorm();
    Eigen::Map<Eigen::VectorXf>(means + cluster * set.columns, set.columns) =
        (sum * (divisor > 0 ? 1 / divisor : 0)).cast<float>();
  }
}

}  // namespace coppice
