#include "score/Queries.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "compute/Parallel.h"
#include "compute/RowMath.h"

namespace coppice {

SetView Queries::operator[](std::int32_t query) const {
  const auto count = static_cast<std::int32_t>(offsets[query + 1] - offsets[query]);
  return {rows.data() + offsets[query] * columns, Scalar::Float32, count, columns};
}

void Queries::reserve(std::size_t numbers) {
  rows.reserve(numbers);
  // In small pages, the first touch of wide queries takes as long as a GPU's whole search.
  constexpr std::size_t hugePage = 1 << 21;
  void* start = rows.data();
  std::size_t bytes = numbers * sizeof(float);
  if (std::align(hugePage, hugePage, start, bytes) != nullptr) madvise(start, bytes - bytes % hugePage, MADV_HUGEPAGE);
}

void Queries::add(std::span<const SetView> queries, std::span<const std::string> theirNames) {
  const std::int32_t first = size();
  for (const SetView& query : queries) {
    columns = query.columns;
    offsets.push_back(offsets.back() + query.rows);
  }
  names.insert(names.end(), theirNames.begin(), theirNames.end());
  rows.resize(offsets.back() * columns);
  forEach(std::ssize(queries), 8, [&](std::int64_t i) {
    for (std::int32_t row = 0; row < queries[i].rows; ++row) {
      widenRow(queries[i], row, &rows[(offsets[first + i] + row) * columns]);
    }
  });
}

void Queries::addEvenRows(const SetView& set, std::int32_t most, std::string name) {
  const std::int64_t first = offsets.back();
  const std::int64_t count = std::min(most, set.rows);
  columns = set.columns;
  rows.resize((first + count) * columns);
  for (std::int64_t i = 0; i < count; ++i) {
    widenRow(set, static_cast<std::int32_t>(i * set.rows / count), &rows[(first + i) * columns]);
  }
  offsets.push_back(first + count);
  names.push_back(std::move(name));
}

std::string faultAsQuery(const SetView& set) {
  bool isZero = true;
  for (std::int32_t row = 0; row < set.rows; ++row) {
    const double largest = largestInRow(set, row);
    if (std::isnan(largest)) return fmt::format("row {} has a NaN", row);
    if (std::isinf(largest)) return fmt::format("row {} has an infinity", row);
    if (largest > std::numeric_limits<float>::max()) return fmt::format("row {} is too large for float32", row);
    isZero = isZero && largest == 0;
  }
  return isZero ? "it has no rows, or only rows of zeros, and such a query finds every document equally" : "";
}

std::vector<SetIndex> sampleOfSets(SetIndex sets, SetIndex most) {
  std::vector<SetIndex> sample(std::min(sets, most));
  for (SetIndex i = 0; i < std::ssize(sample); ++i) sample[i] = i * sets / std::ssize(sample);
  return sample;
}

}  // namespace coppice
