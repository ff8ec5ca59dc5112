#include "ward/cpu/CpuBackend.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>
#include <numeric>
#include <utility>

#include "compute/Parallel.h"
#include "core/Error.h"
#include "ward/Inspect.h"
#include "ward/Prepare.h"
#include "ward/cpu/CentroidSpace.h"
#include "ward/cpu/FreeMemory.h"
#include "ward/cpu/MatrixSpace.h"
#include "ward/cpu/Merging.h"
#include "ward/cpu/Rewriting.h"
#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

bool needsMatrix(std::int32_t rows, Metric metric) {
  return geometryOf(metric) != Geometry::Euclidean || rows <= tuning::rowsForEuclideanMatrix;
}

Linkage linkSquares(Squares squares, const Progress& progress) {
  GrowingTree tree(squares.rows, squares.unit);
  std::vector<float> sizes(squares.rows, 1);
  if (squares.spare != nullptr) mergeByRewriting(squares, sizes, tree);
  if (squares.rows > 1) {
    MatrixSpace space(squares, std::move(sizes), progress);
    mergeAll(space, tree, progress);
  }
  return sortAndNumber(tree.leaves, tree.joins);
}

Linkage linkPoints(PreparedRows points, const Progress& progress) {
  GrowingTree tree(points.rows, points.unit);
  CentroidSpace space(std::move(points), progress);
  mergeAll(space, tree, progress);
  return sortAndNumber(tree.leaves, tree.joins);
}

Linkage linkSet(const SetView& set, Metric metric, Pages& pages, const Progress& progress) {
  if (needsMatrix(set.rows, metric)) return linkSquares(squaresOf(set, metric, pages, progress), progress);
  return linkPoints(preparedRowsOf(set, metric, progress), progress);
}

/// Checks a set just before it links it, so that the rows come from memory only once.
LinkedSet checkAndLinkSet(const SetView& set, const Recipe& recipe, const std::optional<CutRule>& rule, Pages& pages,
                          const Progress& progress) {
  progress.throwIfCancelled();
  Findings findings = inspect(set, recipe, progress);
  const SetView leaves = set.leaves(recipe);
  Linkage tree{leaves.rows};
  if (findings.fault.empty() && leaves.rows > 1) {
    tree = linkSet(leaves, recipe.metric, pages, progress);
    addFindings(findings, inspectTree(tree, set, recipe, progress), tree.merges.back().height);
  }
  if (!findings.fault.empty()) return {.fault = std::move(findings.fault)};

  LinkedSet result{.tree = std::move(tree), .warnings = std::move(findings.warnings)};
  if (rule) {
    const Cut cut = cutBy(result.tree, *rule);
    const std::int32_t protectedRows = set.rows - leaves.rows;
    result.labels = rowLabels(leafLabels(result.tree, cut), protectedRows);
    result.count = cut.clusters + protectedRows;
  }
  return result;
}

/// Hands out sets in order to as many workers as there are threads and memory for. Each keeps its pages from set to
/// set, and threads without a set of their own help inside the large ones.
template <typename Work>
void shareSets(std::int64_t sets, double bytesEach, const Work& work) {
  std::int64_t workers = std::min<std::int64_t>(sets, threadsAtHand());
  if (workers > 1 && bytesEach > 0x1p24) {
    workers = std::clamp<std::int64_t>(static_cast<std::int64_t>(freeMemory() / 2 / bytesEach), 1, workers);
  }
  std::atomic<std::int64_t> next = 0;
  forEach(workers, 1, [&](std::int64_t /*worker*/) {
    Pages pages;
    for (std::int64_t set = next++; set < sets; set = next++) work(set, pages);
  });
}

/// Adds up the work done on sets that are linked side by side, and tells the listener each thousandth.
class Tally {
public:
  Tally(std::span<const SetView> sets, const Progress& progress) : progress_(progress) {
    for (const SetView& set : sets) total_ += workOf(set);
  }

  [[nodiscard]] Progress progressOf(const SetView& set) {
    if (!progress_.listener) return progress_;
    return {progress_.stop, [this, &set, heard = 0.0](double share) mutable {
              add(workOf(set) * (share - std::exchange(heard, share)));
            }};
  }

private:
  /// Never 0, so that a batch of empty sets has shares too.
  static double workOf(const SetView& set) { return 1 + static_cast<double>(set.rows) * set.rows; }

  void add(double work) {
    const std::scoped_lock lock(mutex_);
    done_ += work;
    if (done_ - told_ < total_ / 1000) return;
    told_ = done_;
    progress_.listener(std::min(done_ / total_, 1.0));
  }

  const Progress& progress_;
  std::mutex mutex_;
  double total_ = 0;
  double done_ = 0;
  double told_ = 0;
};

class CpuBackend final : public Backend {
public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  [[nodiscard]] std::string name() const override {
    return fmt::format("CPU, {} thread{}", threads_, threads_ == 1 ? "" : "s");
  }

  [[nodiscard]] double bytesNeeded(std::int32_t rows, std::int32_t columns, Metric metric) const override {
    constexpr double bookkeepingPerRow = 128;
    const double matrix = needsMatrix(rows, metric) ? bytesOfSquares(rows) : 0;
    return matrix + rows * (bookkeepingPerRow + static_cast<double>(columns) * bytesPerNumber(metric));
  }

  [[nodiscard]] double bytesAvailable() const override { return freeMemory(); }

  [[nodiscard]] std::vector<LinkedSet> checkAndLink(std::span<const SetView> sets, const Recipe& recipe,
                                                    const std::optional<CutRule>& cut,
                                                    const Progress& progress) override {
    // Largest first, so that no thread is left alone with a large set at the end.
    std::vector<std::size_t> order(sets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t i) { return sets[i].rows; });
    double bytesEach = 0;
    for (const SetView& set : sets) bytesEach = std::max(bytesEach, bytesNeeded(set.rows, set.columns, recipe.metric));

    std::vector<LinkedSet> results(sets.size());
    Tally tally(sets, progress);
    shareSets(std::ssize(sets), bytesEach, [&](std::int64_t turn, Pages& pages) {
      const SetView& set = sets[order[turn]];
      const Progress own = tally.progressOf(set);
      results[order[turn]] = checkAndLinkSet(set, recipe, cut, pages, own);
      own.report(1);
    });
    return results;
  }

private:
  /// Two float32 copies of the vectors, and before them the float64 ones that `prepare` makes.
  static int bytesPerNumber(Metric metric) {
    if (metric == Metric::Precomputed) return 0;
    if (comparesRowsOfProducts(metric)) return 32;
    return metric == Metric::UnitEuclidean ? 12 : 8;
  }

  int threads_;
};

}  // namespace

std::unique_ptr<Backend> openCpuBackend(int threads) {
  return std::make_unique<CpuBackend>(threads);
}

void linkOnHost(const MatrixBatch& batch, const std::stop_token& stop) {
  const std::int64_t rows = batch.rows;
  const double bytes = bytesOfSquares(batch.rows);
  if (bytes > 0x1p28 && bytes > freeMemory()) {
    throw Error("{} rows need {:.1f} GiB of memory, which is more than is free", rows, bytes / 0x1p30);
  }
  shareSets(batch.sets, bytes, [&](std::int64_t set, Pages& pages) {
    auto squares = squaresOfUninspected(batch.distances + set * rows * rows, batch.rows, pages, {stop});
    if (!squares) {
      std::fill_n(batch.trees + set * (rows - 1) * 4, (rows - 1) * 4, std::numeric_limits<double>::quiet_NaN());
      std::fill_n(batch.labels + set * rows, rows, -1);
      batch.counts[set] = -1;
      return;
    }
    const Linkage tree = linkSquares(std::move(*squares), {stop});
    const Cut cut = cutAtCount(tree, batch.clusters);
    writeMatrix(tree, batch.trees + set * (rows - 1) * 4);
    std::ranges::copy(leafLabels(tree, cut), batch.labels + set * rows);
    batch.counts[set] = cut.clusters;
  });
}

}  // namespace coppice
