#include "score/cpu/MaxSim.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "score/cpu/MaxSim.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Highway reads this file once for each instruction set.
#ifndef COPPICE_MAX_SIM_PANELS
#define COPPICE_MAX_SIM_PANELS
namespace coppice {

/// The tokens of all queries in one row, cut into panels of a few registers' width. A query may span several panels.
struct MaxSim::Panels {
  std::size_t columns;
  /// Where each query's tokens start, and where the last one's end.
  std::vector<std::int64_t> offsets;
  /// `[panels][columns][panel width]`, padded with zeros.
  hwy::AlignedFreeUniquePtr<float[]> numbers;
};

static hwy::AlignedFreeUniquePtr<float[]> alignedFloats(std::size_t count) {
  auto floats = hwy::AllocateAligned<float>(std::max<std::size_t>(count, 1));
  if (!floats) throw std::bad_alloc();
  return floats;
}

}  // namespace coppice
#endif

HWY_BEFORE_NAMESPACE();
namespace coppice::maxsim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats d;
constexpr std::int64_t lanes = hn::MaxLanes(d);
constexpr std::int64_t width = 3 * lanes;
/// Three registers for each row fill 24 of 32 registers, or 12 of 16.
constexpr std::int32_t rowsInTile = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 4 : 8;

/// One number for each token of a panel.
struct Tokens {
  Vector a, b, c;

  static HWY_INLINE Tokens all(float value) { return {hn::Set(d, value), hn::Set(d, value), hn::Set(d, value)}; }
  static HWY_INLINE Tokens lowest() { return all(-std::numeric_limits<float>::infinity()); }
  static HWY_INLINE Tokens load(const float* array, std::int64_t index) {
    const float* from = array + index * width;
    return {hn::Load(d, from), hn::Load(d, from + lanes), hn::Load(d, from + 2 * lanes)};
  }
  HWY_INLINE void store(float* array, std::int64_t index) const {
    hn::Store(a, d, array + index * width);
    hn::Store(b, d, array + index * width + lanes);
    hn::Store(c, d, array + index * width + 2 * lanes);
  }
  [[nodiscard]] HWY_INLINE Tokens plus(const Tokens& x) const {
    return {hn::Add(a, x.a), hn::Add(b, x.b), hn::Add(c, x.c)};
  }
  [[nodiscard]] HWY_INLINE Tokens max(const Tokens& x) const {
    return {hn::Max(a, x.a), hn::Max(b, x.b), hn::Max(c, x.c)};
  }
  [[nodiscard]] HWY_INLINE Tokens times(float factor) const {
    const Vector f = hn::Set(d, factor);
    return {hn::Mul(a, f), hn::Mul(b, f), hn::Mul(c, f)};
  }
  [[nodiscard]] HWY_INLINE Tokens timesPlus(float factor, const Tokens& x) const {
    const Vector f = hn::Set(d, factor);
    return {hn::MulAdd(a, f, x.a), hn::MulAdd(b, f, x.b), hn::MulAdd(c, f, x.c)};
  }
  /// Raises an entry of the table to these values.
  HWY_INLINE void enter(float* table, std::int64_t entry) const { max(load(table, entry)).store(table, entry); }
};

template <std::size_t... Row>
HWY_INLINE void multiplyTile(const float* rows, std::size_t columns, const float* panel, float* products,
                             std::index_sequence<Row...> /*rows*/) {
  std::array<Tokens, sizeof...(Row)> sums{(static_cast<void>(Row), Tokens::all(0))...};
  for (std::size_t column = 0; column < columns; ++column) {
    const Tokens tokens = Tokens::load(panel, column);
    ((sums[Row] = tokens.timesPlus(rows[Row * columns + column], sums[Row])), ...);
  }
  (sums[Row].store(products, Row), ...);
}

HWY_NOINLINE void multiplyRows(const DocumentPlan& plan, std::size_t columns, const float* panel, float* products) {
  std::int64_t row = 0;
  for (; row + rowsInTile <= plan.multiplied; row += rowsInTile) {
    multiplyTile(&plan.vectors[row * columns], columns, panel, products + row * width,
                 std::make_index_sequence<rowsInTile>());
  }
  if (row == plan.multiplied) return;
  multiplyTile(&plan.vectors[row * columns], columns, panel, products + row * width,
               std::make_index_sequence<DocumentPlan::rowsInStep>());
}

/// Starts each stop's entry at the best of the rows that are still unmerged there. Entry -1 is the unpooled one.
void enterRows(const DocumentPlan& plan, const float* products, float* table) {
  Tokens unpooled = Tokens::lowest();
  Tokens pooled = Tokens::lowest();
  const DocumentPlan::Row* row = plan.rows.data();
  for (std::int32_t stop = plan.stops - 1; stop >= 0; --stop) {
    for (; row < plan.rows.data() + plan.rowsAtStop[stop]; ++row) {
      const Tokens product = Tokens::load(products, row->product);
      unpooled = unpooled.max(product);
      pooled = pooled.max(product.times(row->scale));
    }
    pooled.store(table, stop);
  }
  for (; row < plan.rows.data() + plan.rows.size(); ++row)
    unpooled = unpooled.max(Tokens::load(products, row->product));
  unpooled.store(table, -1);
}

/// Enters every cluster, then hands each run's maximum down to its halves, until the runs are single stops.
void enterClusters(const DocumentPlan& plan, std::int32_t powers, float* products, float* table) {
  const std::int64_t stops = plan.stops;
  for (std::int64_t entry = stops; entry < powers * stops; ++entry) Tokens::lowest().store(table, entry);
  std::int64_t next = plan.multiplied;
  for (const DocumentPlan::Sum sum : plan.sums) {
    const Tokens product = Tokens::load(products, sum.left).plus(Tokens::load(products, sum.right));
    product.store(products, next++);
    if (sum.firstEntry < 0) continue;
    const Tokens pooled = product.times(sum.scale);
    pooled.enter(table, sum.firstEntry);
    if (sum.secondEntry != sum.firstEntry) pooled.enter(table, sum.secondEntry);
  }
  for (std::int32_t power = powers - 1; power > 0; --power) {
    for (std::int64_t stop = 0; stop + (1 << power) <= stops; ++stop) {
      const Tokens run = Tokens::load(table, power * stops + stop);
      run.enter(table, (power - 1) * stops + stop);
      run.enter(table, (power - 1) * stops + stop + (1 << (power - 1)));
    }
  }
}

/// Adds the tokens from `first` up to `last` of each entry to its total, one by one, so that a score's bits do not
/// depend on where in a panel its query starts.
void addTokens(const float* entries, std::int64_t first, std::int64_t last, std::span<double> totals) {
  for (double& total : totals) {
    double sum = total;
    for (std::int64_t token = first; token < last; ++token) sum += entries[token];
    total = sum;
    entries += width;
  }
}

void scoreDocument(const MaxSim::Panels& panels, const DocumentPlan& plan, const Progress& progress, float* scores) {
  const auto powers = static_cast<std::int32_t>(std::bit_width(static_cast<std::uint32_t>(plan.stops)));
  const auto products = alignedFloats((plan.multiplied + plan.sums.size()) * width);
  const auto entries = alignedFloats((1 + std::int64_t{powers} * plan.stops) * width);
  float* table = entries.get() + width;
  std::vector<double> totals(1 + plan.stops);

  const std::size_t queries = panels.offsets.size() - 1;
  std::size_t query = 0;
  for (std::int64_t first = 0; query < queries; first += width) {
    progress.throwIfCancelled();
    multiplyRows(plan, panels.columns, &panels.numbers[first * panels.columns], products.get());
    enterRows(plan, products.get(), table);
    enterClusters(plan, powers, products.get(), table);
    for (; query < queries; ++query) {
      const std::int64_t end = panels.offsets[query + 1] - first;
      addTokens(entries.get(), std::max<std::int64_t>(panels.offsets[query] - first, 0), std::min(end, width), totals);
      if (end > width) break;
      for (std::size_t i = 0; i < totals.size(); ++i) {
        scores[i * queries + query] = static_cast<float>(std::exchange(totals[i], 0));
      }
    }
  }
}

std::int64_t panelWidth() {
  return width;
}

}  // namespace coppice::maxsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice {
namespace maxsim {

HWY_EXPORT(panelWidth);
HWY_EXPORT(scoreDocument);

}  // namespace maxsim

MaxSim::MaxSim(const Queries& queries, std::int32_t first, std::int32_t last) : panels_(std::make_unique<Panels>()) {
  using namespace maxsim;
  const std::int64_t width = HWY_DYNAMIC_DISPATCH(panelWidth)();
  const std::int64_t columns = queries.columns;
  const std::int64_t start = queries.offsets[first];
  const std::int64_t tokens = queries.offsets[last] - start;
  const std::int64_t numbers = (tokens + width - 1) / width * width * columns;

  panels_->columns = columns;
  for (std::int32_t query = first; query <= last; ++query) panels_->offsets.push_back(queries.offsets[query] - start);
  panels_->numbers = alignedFloats(numbers);
  std::fill_n(panels_->numbers.get(), numbers, 0.0F);
  for (std::int64_t token = 0; token < tokens; ++token) {
    const float* row = &queries.rows[(start + token) * columns];
    float* lane = &panels_->numbers[token / width * width * columns + token % width];
    for (std::int64_t column = 0; column < columns; ++column) lane[column * width] = row[column];
  }
}

MaxSim::~MaxSim() = default;

std::vector<float> MaxSim::score(const DocumentPlan& plan, const Progress& progress) const {
  using namespace maxsim;
  std::vector<float> scores((1 + plan.stops) * (panels_->offsets.size() - 1));
  HWY_DYNAMIC_DISPATCH(scoreDocument)(*panels_, plan, progress, scores.data());
  return scores;
}

}  // namespace coppice
#endif
