#include <utility>

#include "ward/cpu/CpuBackend.h"
#include "ward/cuda/CudaBackend.h"

namespace coppice {
namespace {

/// Gives the CPU's trees, but with the root twice as high in the first that has twelve leaves.
class WrongCard final : public Backend {
public:
  [[nodiscard]] std::string name() const override { return "Wrong card"; }
  [[nodiscard]] double bytesNeeded(std::int32_t rows, std::int32_t columns, Metric metric) const override {
    return cpu_->bytesNeeded(rows, columns, metric);
  }
  [[nodiscard]] double bytesAvailable() const override { return cpu_->bytesAvailable(); }

  [[nodiscard]] std::vector<LinkedSet> checkAndLink(std::span<const SetView> sets, const Recipe& recipe,
                                                    const std::optional<CutRule>& cut,
                                                    const Progress& progress) override {
    std::vector<LinkedSet> results = cpu_->checkAndLink(sets, recipe, cut, progress);
    for (LinkedSet& result : results) {
      if (result.tree.leaves == 12 && !std::exchange(spoilt_, true)) result.tree.merges.back().height *= 2;
    }
    return results;
  }

private:
  std::unique_ptr<Backend> cpu_ = openCpuBackend(1);
  bool spoilt_ = false;
};

}  // namespace

/// Defined here, it keeps the real one out of this program.
std::unique_ptr<Backend> openCudaBackend(int /*device*/, const cuda::Tuning& /*tuning*/) {
  return std::make_unique<WrongCard>();
}

}  // namespace coppice
