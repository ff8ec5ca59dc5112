#include "ward/cpu/CpuBackend.h"

#include <fmt/core.h>

#include "ward/Parallel.h"
#include "ward/cpu/MatrixSpace.h"
#include "ward/cpu/Merging.h"

namespace coppice {
namespace {

class CpuBackend final : public Backend {
public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  [[nodiscard]] std::string name() const override {
    return fmt::format("CPU, {} thread{}", threads_, threads_ == 1 ? "" : "s");
  }

  [[nodiscard]] double bytesNeeded(std::int32_t rows, std::int32_t columns, Metric /*metric*/) const override {
    return bytesOfWeights(rows) + 8.0 * rows * columns;
  }

  [[nodiscard]] double bytesAvailable() const override { return freeMemory(); }

  [[nodiscard]] std::vector<Clustering> link(std::span<const SetView> sets, Metric metric,
                                             const std::optional<CutRule>& rule, const Progress& progress) override {
    std::vector<Clustering> results(sets.size());
    forRuns(std::ssize(sets), 1, [&](std::int64_t first, std::int64_t last) {
      Pages pages;
      for (std::int64_t i = first; i < last; ++i) {
        const Weights weights = weigh(sets[i], metric, pages, progress);
        MatrixSpace space(weights);
        results[i].tree = mergeAll(space, weights.rows, weights.unit, progress);
        if (!rule) continue;
        const Cut cut = cutBy(results[i].tree, *rule);
        results[i].labels = leafLabels(results[i].tree, cut);
        results[i].count = cut.clusters;
      }
    });
    return results;
  }

private:
  int threads_;
};

}  // namespace

std::unique_ptr<Backend> openCpuBackend(int threads) {
  return std::make_unique<CpuBackend>(threads);
}

}  // namespace coppice
