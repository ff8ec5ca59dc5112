#include "ward/cuda/CudaBackend.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "compute/cuda/OutOfMemory.h"
#include "ward/cuda/GroupStream.h"

namespace coppice {
namespace {

using namespace cuda;

class CudaBackend : public Backend {
public:
  CudaBackend(int device, std::string name, const Tuning& tuning)
      : device_(device), name_(std::move(name)), tuning_(tuning), streams_{GroupStream(tuning), GroupStream(tuning)} {
    std::size_t total = 0;
    check(cudaMemGetInfo(&usableBytes_, &total), "measure the card's memory");
    // The rest is for the kernels themselves and for whatever else uses the card.
    usableBytes_ -= usableBytes_ / 16;
  }

  /// The streams free their memory next, and on a thread with no card selected that would start card 0.
  ~CudaBackend() override { cudaSetDevice(device_); }

  [[nodiscard]] std::string name() const override { return name_; }

  [[nodiscard]] double bytesNeeded(std::int32_t rows, std::int32_t columns, Metric metric) const override {
    return static_cast<double>(GroupShape{metric, columns, rows, 1, rows}.cardBytes(tuning_));
  }

  [[nodiscard]] double bytesAvailable() const override { return static_cast<double>(usableBytes_); }

  [[nodiscard]] std::vector<Clustering> link(std::span<const SetView> sets, Metric metric,
                                             const std::optional<CutRule>& cut, const Progress& progress) override {
    check(cudaSetDevice(device_), "select the card");
    std::vector<Clustering> results(sets.size());
    std::vector<std::size_t> order(sets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t set) { return sets[set].rows; });
    try {
      linkInGroups({sets, metric, order, results}, cut, progress);
    } catch (...) {
      for (GroupStream& stream : streams_) stream.abandon();
      throw;
    }
    return results;
  }

private:
  /// The sets of one call that have not yet gone to the card, largest first.
  struct Pending {
    std::span<const SetView> sets;
    Metric metric;
    std::span<const std::size_t> order;
    std::span<Clustering> results;
  };

  /// The next sets of like size that fit the budget together; always at least one.
  [[nodiscard]] Group nextGroup(const Pending& pending, std::size_t cardBudget) const {
    const SetView& largest = pending.sets[pending.order.front()];
    Group group{.shape = {pending.metric, largest.columns, largest.rows}};
    for (const std::size_t index : pending.order) {
      const SetView& set = pending.sets[index];
      GroupShape grown = group.shape;
      ++grown.sets;
      grown.totalRows += set.rows;
      const bool alike =
          set.rows * 2 >= largest.rows && (pending.metric == Metric::Precomputed || set.columns == largest.columns);
      const bool fits = grown.uploadBytes() <= tuning_.uploadBytes && grown.cardBytes(tuning_) <= cardBudget;
      if (grown.sets > 1 && (!alike || !fits || grown.isMatrixFree(tuning_))) break;
      group.shape = grown;
      group.sets.push_back(set);
      group.results.push_back(&pending.results[index]);
    }
    return group;
  }

  void linkInGroups(Pending pending, const std::optional<CutRule>& cut, const Progress& progress) {
    const auto total = static_cast<double>(pending.sets.size());
    std::size_t cardBudget = std::min(usableBytes_ / streams_.size(), tuning_.groupBytes);
    for (std::size_t turn = 0; !pending.order.empty(); ++turn) {
      const double done = total - static_cast<double>(pending.order.size());
      progress.report(done / total);
      Group group = nextGroup(pending, cardBudget);
      const GroupShape shape = group.shape;
      GroupStream& stream = streams_[turn % streams_.size()];
      stream.collect();
      try {
        stream.submit(std::move(group), cut,
                      {progress.stop, [&](double share) { progress.report((done + share) / total); }});
        pending.order = pending.order.subspan(shape.sets);
      } catch (const OutOfMemory&) {
        stream.abandon();
        bool freed = false;
        for (GroupStream& other : streams_) {
          other.collect();
          freed |= other.release();
        }
        if (shape.sets == 1 && (!freed || cardBudget == 0)) throw;
        cardBudget = shape.sets == 1 ? 0 : shape.cardBytes(tuning_) / 2;
      }
    }
    for (GroupStream& stream : streams_) stream.collect();
  }

  int device_;
  std::string name_;
  Tuning tuning_;
  std::array<GroupStream, 2> streams_;
  std::size_t usableBytes_ = 0;
};

}  // namespace

std::unique_ptr<Backend> openCudaBackend(int device, const Tuning& tuning) {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) {
    throw Error("there is no NVIDIA driver, or it is too old for CUDA {}", CUDART_VERSION / 1000);
  }
  if (status == cudaErrorNoDevice) throw Error("there is no NVIDIA card");
  check(status, "start");
  if (device < 0 || device >= devices) throw Error("there is no card {}: they count from 0 to {}", device, devices - 1);

  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, device), "query the card");
  if (card.major * 10 + card.minor < 75) {
    throw Error("the {} has compute capability {}.{}, and Coppice needs 7.5 or later", card.name, card.major,
                card.minor);
  }
  check(cudaSetDevice(device), "select the card");
  return std::make_unique<CudaBackend>(device, card.name, tuning);
}

}  // namespace coppice
