#include "pool/cpu/Means.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "compute/Cache.h"
#include "compute/RowMath.h"
#include "pool/cpu/Encoding.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pool/cpu/Means.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "pool/cpu/Wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

template <typename Stored>
void sumStoredRows(const SetView& set, std::span<const std::int32_t> rows, double* sum) {
  const auto numbersOf = [&](std::int32_t row) { return static_cast<const Stored*>(set.data) + row * set.stride; };
  alongRow<double>(set.columns, [&](auto d, std::size_t first, std::size_t last) HWY_ATTR {
    const Stored* top = numbersOf(rows.front());
    for (std::size_t i = first; i < last; i += hn::Lanes(d)) hn::StoreU(loadWide(d, top + i), d, sum + i);
    for (const std::int32_t row : rows.subspan(1)) {
      const Stored* numbers = numbersOf(row);
      for (std::size_t i = first; i < last; i += hn::Lanes(d)) {
        hn::StoreU(hn::Add(hn::LoadU(d, sum + i), loadWide(d, numbers + i)), d, sum + i);
      }
    }
  });
}

void sumRows(const SetView& set, std::span<const std::int32_t> rows, double* sum) {
  if (rows.empty()) return static_cast<void>(std::fill_n(sum, set.columns, 0.0));
  // In the order of `Scalar`.
  static constexpr std::array adders{sumStoredRows<hwy::float16_t>, sumStoredRows<hwy::bfloat16_t>,
                                     sumStoredRows<float>, sumStoredRows<double>};
  adders.at(static_cast<std::size_t>(set.scalar))(set, rows, sum);
}

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice {

HWY_EXPORT(sumRows);

void sumRows(const SetView& set, std::span<const std::int32_t> rows, double* sum) {
  HWY_DYNAMIC_DISPATCH(sumRows)(set, rows, sum);
}

bool hasUnitRows(const SetView& set) {
  for (std::int32_t row = 0; row < set.rows; ++row) {
    if (!isUnitLength(lengthOfRow(set, row))) return false;
  }
  return true;
}

double lengthPowerFor(const SetView& set, const Pooling& pooling, Form form) {
  const double ofUnitRows = pooling.powerFor(form, true);
  const double ofOthers = pooling.powerFor(form, false);
  return ofUnitRows == ofOthers || hasUnitRows(set) ? ofUnitRows : ofOthers;
}

Misfit poolClusters(const SetView& set, std::span<const std::int32_t> labels, std::int32_t clusters,
                    const Pooling& pooling, void* vectors) {
  const Form form = pooling.formFor(set.scalar);
  const double power = lengthPowerFor(set, pooling, form);

  // Clusters visit the rows in an order that the processor cannot foresee. Fetching them first saves a third of the
  // time for 314 rows of 128. A set that would not stay in the cache has long rows, or took far longer to link.
  constexpr std::size_t cachedBytes = 4 << 20;
  const std::size_t rowBytes = set.columns * bytesOf(set.scalar);
  if (set.rows * rowBytes <= cachedBytes) {
    for (std::int32_t row = 0; row < set.rows; ++row) fetchIntoCache({set.row(row), rowBytes});
  }

  // The rows in order of their clusters, so that one sum at a time stays in the cache.
  std::vector<std::int32_t> starts(clusters + 1);
  for (const std::int32_t label : labels) ++starts[label];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int32_t> rows(set.rows);
  for (std::int32_t row = set.rows - 1; row >= 0; --row) rows[--starts[labels[row]]] = row;

  // Aligned, since a store that straddles two cache lines makes the next row wait.
  const auto room = hwy::AllocateAligned<double>(set.columns + 1);
  if (!room) throw std::bad_alloc();
  const std::span<double> sum(room.get(), set.columns);
  std::vector<float> vector(set.columns);
  auto* out = static_cast<std::byte*>(vectors);
  for (std::int32_t cluster = 0; cluster < clusters; ++cluster, out += writtenBytes(form, set.columns)) {
    const std::int32_t size = starts[cluster + 1] - starts[cluster];
    sumRows(set, std::span(rows).subspan(starts[cluster], size), sum.data());
    const auto poolInto = [&](auto* numbers) {
      return misfitOf(poolSum(sum, std::max(size, 1), power, pooling.rotation, numbers), form, set.scalar);
    };
    const Misfit misfit = form == Form::Float64 ? poolInto(reinterpret_cast<double*>(out)) : poolInto(vector.data());
    if (misfit != Misfit::None) return misfit;
    if (form != Form::Float64) encodeVector(vector, form, out);
  }
  return Misfit::None;
}

}  // namespace coppice
#endif
