#include "ward/Linker.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "compute/Parallel.h"
#include "core/Error.h"
#include "ward/Inspect.h"
#include "ward/cpu/CpuBackend.h"
#include "ward/cpu/Tuning.h"
#include "ward/cuda/CudaBackend.h"

namespace coppice {
namespace {

constexpr double gibibyte = 1 << 30;

/// A back end with the memory that it had at the start, so that a set's fate does not depend on when it comes.
struct Processor {
  explicit Processor(std::unique_ptr<Backend> opened) : backend(std::move(opened)), bytes(backend->bytesAvailable()) {}

  [[nodiscard]] bool holds(const SetView& leaves, Metric metric) const {
    return leaves.rows < 2 || backend->bytesNeeded(leaves.rows, leaves.columns, metric) <= bytes;
  }

  std::unique_ptr<Backend> backend;
  double bytes;
};

/// The sets of one call that go to one processor.
struct Share {
  std::vector<SetView> leaves;
  std::vector<LinkedSet*> results;

  void add(const SetView& set, LinkedSet& result) {
    leaves.push_back(set);
    results.push_back(&result);
  }

  void linkOn(Backend& backend, Metric metric, const std::optional<CutRule>& cut, const Progress& progress) const {
    if (leaves.empty()) return;
    std::vector<Clustering> clusterings = backend.link(leaves, metric, cut, progress);
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i]->tree = std::move(clusterings[i].tree);
      results[i]->labels = std::move(clusterings[i].labels);
      results[i]->count = clusterings[i].count;
    }
  }
};

void linkLoneLeaf(std::int32_t leaves, bool labelled, LinkedSet& result) {
  result.tree.leaves = leaves;
  if (!labelled) return;
  result.labels.assign(leaves, 0);
  result.count = leaves;
}

void finish(std::int32_t protectedRows, bool labelled, LinkedSet& result) {
  if (!result.tree.merges.empty() && !std::isfinite(result.tree.merges.back().height)) {
    result = {.fault = "the rows lie so far apart that the heights overflow float64; scale them down"};
  }
  if (!result.fault.empty() || !labelled) return;
  result.labels = rowLabels(std::move(result.labels), protectedRows);
  result.count += protectedRows;
}

}  // namespace

void Workload::add(std::int64_t rows, std::int64_t width, Metric metric) {
  squaredRows += static_cast<double>(rows) * static_cast<double>(rows);
  if (metric != Metric::Precomputed)
    columns = std::max(columns, static_cast<std::int32_t>(std::min(width, maxDimensions)));
}

bool triesCuda(BackendChoice choice, const std::optional<Workload>& workload) {
  if (choice != BackendChoice::Auto || !workload) return choice != BackendChoice::Cpu;
  const double perEntry = tuning::secondsPerEntry + tuning::secondsPerEntryAndColumn * workload->columns;
  return workload->squaredRows * perEntry / tuning::threadsAssumed > tuning::secondsToStartCuda;
}

struct Linker::State {
  explicit State(const EngineOptions& chosen) : options(chosen), cpu(openCpuBackend(threadsFor(chosen.threads))) {}

  EngineOptions options;
  Processor cpu;
  std::unique_ptr<Processor> opened;
  /// Null once the card has failed, and `reason` then stays as it is: other threads read both while sets are linked.
  std::atomic<const Processor*> card = nullptr;
  std::string reason;

  [[nodiscard]] bool mayFallBack() const { return options.backend != BackendChoice::Cuda; }

  void linkSound(std::span<const SetView> sets, const Recipe& recipe, const std::optional<CutRule>& cut,
                 const Progress& progress, std::vector<LinkedSet>& results) {
    const Processor* gpu = card;
    Share onGpu;
    Share onCpu;
    for (std::size_t i = 0; i < sets.size(); ++i) {
      if (!results[i].fault.empty()) continue;
      const SetView leaves = sets[i].leaves(recipe);
      if (leaves.rows < 2) {
        linkLoneLeaf(leaves.rows, cut.has_value(), results[i]);
      } else if (gpu && gpu->holds(leaves, recipe.metric)) {
        onGpu.add(leaves, results[i]);
      } else {
        if (gpu) results[i].warnings.emplace_back("the set does not fit the card's memory, so the CPU linked it");
        onCpu.add(leaves, results[i]);
      }
    }
    if (gpu) linkOnGpu(*gpu->backend, onGpu, recipe.metric, cut, progress);
    onCpu.linkOn(*cpu.backend, recipe.metric, cut, progress);
  }

  void linkOnGpu(Backend& gpu, const Share& share, Metric metric, const std::optional<CutRule>& cut,
                 const Progress& progress) {
    try {
      share.linkOn(gpu, metric, cut, progress);
    } catch (const Error& error) {
      if (!mayFallBack()) throw;
      reason = fmt::format("{} failed: {}", gpu.name(), error.what());
      card = nullptr;
      share.linkOn(*cpu.backend, metric, cut, progress);
    }
  }
};

Linker::Linker(const EngineOptions& options, const std::optional<Workload>& workload)
    : state_(std::make_unique<State>(options)) {
  if (!triesCuda(options.backend, workload)) {
    if (options.backend == BackendChoice::Auto) state_->reason = "the job takes less time than starting CUDA";
    return;
  }
  try {
    state_->opened = std::make_unique<Processor>(openCudaBackend(options.device));
    state_->card = state_->opened.get();
  } catch (const Error& error) {
    if (!state_->mayFallBack()) throw Error("the CUDA back end cannot be used: {}", error.what());
    state_->reason = error.what();
  }
}

Linker::~Linker() = default;

EngineStatus Linker::status() const {
  if (const Processor* gpu = state_->card) return {true, gpu->backend->name()};
  return {false, state_->cpu.backend->name(), state_->reason};
}

std::optional<std::string> Linker::refusal(std::int64_t rows, std::int64_t columns, const Recipe& recipe) const {
  if (rows > maxRows) return fmt::format("{} rows are past the limit of {} in a set", rows, maxRows);
  if (recipe.metric == Metric::Precomputed) {
    if (rows != columns && rows > 0) {
      return fmt::format("precomputed distances must be a square matrix, but this is {} by {}", rows, columns);
    }
  } else if (columns > maxDimensions) {
    return fmt::format("{} dimensions are past the limit of {}", columns, maxDimensions);
  }
  if (rows > 0 && columns < 1) return "the rows have no dimensions";

  const auto leafRows = static_cast<std::int32_t>(std::max<std::int64_t>(rows - recipe.protect, 0));
  const SetView leaves{.rows = leafRows, .columns = static_cast<std::int32_t>(columns)};
  const Processor* gpu = state_->card;
  if (gpu && gpu->holds(leaves, recipe.metric)) return std::nullopt;
  const Processor& last = gpu && !state_->mayFallBack() ? *gpu : state_->cpu;
  if (last.holds(leaves, recipe.metric)) return std::nullopt;
  const bool needsMatrix = recipe.metric == Metric::Cosine;
  return fmt::format("{} rows need {:.1f} GiB of memory, and {:.1f} GiB are free ({}){}", rows,
                     last.backend->bytesNeeded(leaves.rows, leaves.columns, recipe.metric) / gibibyte,
                     last.bytes / gibibyte, last.backend->name(),
                     needsMatrix ? "; the metric unit-euclidean needs no distance matrix" : "");
}

std::vector<LinkedSet> Linker::link(std::span<const SetView> sets, const Recipe& recipe,
                                    const std::optional<CutRule>& cut, const Progress& progress) {
  std::vector<LinkedSet> results(sets.size());
  withThreads(state_->options.threads, [&] {
    forEach(std::ssize(sets), 1, [&](std::int64_t i) {
      progress.throwIfCancelled();
      auto refused = refusal(sets[i].rows, sets[i].columns, recipe);
      Findings findings = refused ? Findings{std::move(*refused)} : inspect(sets[i], recipe);
      results[i].fault = std::move(findings.fault);
      results[i].warnings = std::move(findings.warnings);
    });
    state_->linkSound(sets, recipe, cut, progress, results);
    forEach(std::ssize(sets), 64,
            [&](std::int64_t i) { finish(std::min(recipe.protect, sets[i].rows), cut.has_value(), results[i]); });
  });
  progress.report(1);
  return results;
}

}  // namespace coppice
