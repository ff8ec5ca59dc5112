#include "core/SetView.h"

#include <Eigen/Core>
#include <algorithm>

namespace coppice {
namespace {

template <typename Stored, typename Wide>
void widen(const std::byte* row, std::int32_t columns, Wide* out) {
  const auto* stored = reinterpret_cast<const Stored*>(row);
  std::transform(stored, stored + columns, out, [](Stored value) { return static_cast<Wide>(value); });
}

template <typename Wide>
void widenRow(const SetView& set, std::int32_t index, Wide* out) {
  switch (set.scalar) {
    case Scalar::Float16:
      return widen<Eigen::half>(set.row(index), set.columns, out);
    case Scalar::BFloat16:
      return widen<Eigen::bfloat16>(set.row(index), set.columns, out);
    case Scalar::Float32:
      return widen<float>(set.row(index), set.columns, out);
    case Scalar::Float64:
      return widen<double>(set.row(index), set.columns, out);
  }
}

}  // namespace

void SetView::readRow(std::int32_t index, float* out) const {
  widenRow(*this, index, out);
}

void SetView::readRow(std::int32_t index, double* out) const {
  widenRow(*this, index, out);
}

SetView SetView::leaves(const Recipe& recipe) const {
  if (recipe.protect >= rows) return {data, scalar, 0, recipe.metric == Metric::Precomputed ? 0 : columns, stride};
  const std::int32_t skippedColumns = recipe.metric == Metric::Precomputed ? recipe.protect : 0;
  return {row(recipe.protect) + skippedColumns * bytesOf(scalar), scalar, rows - recipe.protect,
          columns - skippedColumns, stride};
}

}  // namespace coppice
