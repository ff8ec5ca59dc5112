#include "score/Queries.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compute/RowMath.h"
#include "core/Error.h"

namespace coppice {
namespace {

constexpr SetIndex mostSampledSets = 200;
constexpr std::int32_t mostProbeRows = 32;

/// Why the vectors cannot be a query; empty if they can.
std::string faultOf(const SetView& query) {
  if (query.rows == 0) return "it has no rows, and a query needs at least one";
  for (std::int32_t row = 0; row < query.rows; ++row) {
    const double largest = largestInRow(query, row);
    if (std::isnan(largest)) return fmt::format("row {} has a NaN", row);
    if (std::isinf(largest)) return fmt::format("row {} has an infinity", row);
    if (largest > std::numeric_limits<float>::max()) return fmt::format("row {} is too large for float32", row);
  }
  return {};
}

/// Appends `count` evenly spaced rows as a query.
void append(Queries& queries, const SetView& set, std::int32_t count, std::string name) {
  queries.columns = set.columns;
  const std::int64_t first = queries.offsets.back();
  queries.rows.resize((first + count) * set.columns);
  for (std::int64_t i = 0; i < count; ++i) {
    const auto row = static_cast<std::int32_t>(i * set.rows / count);
    float* widened = &queries.rows[(first + i) * set.columns];
    if (set.scalar == Scalar::Float64) {
      set.readRow(row, widened);
    } else {
      scaleRow(set, row, 1, widened);
    }
  }
  queries.offsets.push_back(first + count);
  queries.names.push_back(std::move(name));
}

}  // namespace

SetView Queries::operator[](std::int32_t query) const {
  const auto count = static_cast<std::int32_t>(offsets[query + 1] - offsets[query]);
  return {rows.data() + offsets[query] * columns, Scalar::Float32, count, columns};
}

void Queries::add(const SetView& query, std::string name) {
  if (const std::string fault = faultOf(query); !fault.empty()) throw Error("{}", fault);
  append(*this, query, query.rows, std::move(name));
}

void Queries::addProbe(SetIndex set, const SetView& vectors, std::string name) {
  if (!faultOf(vectors).empty()) return;
  append(*this, vectors, std::min(vectors.rows, mostProbeRows), std::move(name));
  ownSets.push_back(set);
}

std::vector<SetIndex> sampleOfSets(SetIndex sets) {
  std::vector<SetIndex> sample(std::min(sets, mostSampledSets));
  for (SetIndex i = 0; i < std::ssize(sample); ++i) sample[i] = i * sets / std::ssize(sample);
  return sample;
}

}  // namespace coppice
