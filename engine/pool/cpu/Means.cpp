#include "pool/cpu/Means.h"

#include <Eigen/Core>
#include <cmath>
#include <utility>
#include <vector>

namespace coppice {
namespace {

template <typename Stored, typename Wide>
bool storeAs(const Eigen::VectorXd& mean, void* out) {
  Eigen::Map<Eigen::VectorX<Stored>> stored(static_cast<Stored*>(out), mean.size());
  stored = mean.cast<Wide>().template cast<Stored>();
  return stored.template cast<Wide>().allFinite();
}

bool store(const Eigen::VectorXd& mean, Scalar type, void* out) {
  if (type == Scalar::Float16) return storeAs<Eigen::half, float>(mean, out);
  if (type == Scalar::BFloat16) return storeAs<Eigen::bfloat16, float>(mean, out);
  return type == Scalar::Float32 ? storeAs<float, float>(mean, out) : storeAs<double, double>(mean, out);
}

}  // namespace

bool poolClusters(const SetView& set, std::span<const std::int32_t> labels, std::int32_t clusters,
                  const Pooling& pooling, void* vectors) {
  // Each cluster's rows as a chain, so that one sum at a time stays in the cache.
  constexpr std::int32_t none = -1;
  std::vector<std::int32_t> firstRow(clusters, none);
  std::vector<std::int32_t> nextRow(set.rows);
  for (std::int32_t row = set.rows - 1; row >= 0; --row) nextRow[row] = std::exchange(firstRow[labels[row]], row);

  Eigen::VectorXd mean(set.columns);
  Eigen::VectorXd wide(set.columns);
  auto* out = static_cast<std::byte*>(vectors);
  for (std::int32_t cluster = 0; cluster < clusters; ++cluster, out += set.columns * bytesOf(pooling.type)) {
    mean.setZero();
    double size = 0;
    for (std::int32_t row = firstRow[cluster]; row != none; row = nextRow[row], ++size) {
      set.readRow(row, wide.data());
      mean += wide;
    }
    mean /= std::max(size, 1.0);
    if (const double length = mean.stableNorm(); length > 0) mean /= std::pow(length, pooling.lengthPower);
    if (!store(mean, pooling.type, out)) return false;
  }
  return true;
}

}  // namespace coppice
