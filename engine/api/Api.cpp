#include <algorithm>
#include <future>
#include <limits>
#include <string>
#include <vector>

#include "compute/Parallel.h"
#include "coppice.h"
#include "core/Error.h"
#include "ward/Linker.h"
#include "ward/cpu/CpuBackend.h"
#include "ward/cuda/DeviceWard.h"

namespace coppice {
namespace {

thread_local std::string lastError;
thread_local std::string lastWarnings;

/// No exception may cross into C.
template <typename Work>
int guarded(const Work& work) {
  lastError.clear();
  lastWarnings.clear();
  try {
    work();
    return 0;
  } catch (const std::bad_alloc&) {
    lastError = "out of memory";
  } catch (const std::exception& error) {
    lastError = error.what();
  }
  return 1;
}

void requireRange(std::string_view name, std::int64_t value, std::int64_t least,
                  std::int64_t most = std::numeric_limits<std::int64_t>::max()) {
  if (value < least) throw Error("{} must be at least {}, not {}", name, least, value);
  if (value > most) throw Error("{} must be at most {}, not {}", name, most, value);
}

void requireArray(std::string_view name, const void* array, std::size_t alignment) {
  if (array == nullptr) throw Error("{} is a null pointer", name);
  if (reinterpret_cast<std::uintptr_t>(array) % alignment != 0) {
    throw Error("{} is not aligned to {} bytes", name, alignment);
  }
}

void requireShape(std::int64_t sets, std::int64_t n) {
  requireRange("n", n, 1, maxRows);
  requireRange("sets", sets, 0, (std::int64_t{1} << 48) / (n * n));
}

MatrixBatch checkedBatch(const float* distances, std::int64_t sets, std::int64_t n, std::int64_t clusters,
                         double* trees, std::int32_t* labels, std::int32_t* counts) {
  requireShape(sets, n);
  requireRange("clusters", clusters, 1);
  if (sets > 0) {
    requireArray("distances", distances, sizeof(float));
    if (n > 1) requireArray("trees", trees, sizeof(double));
    requireArray("labels", labels, sizeof(std::int32_t));
    requireArray("counts", counts, sizeof(std::int32_t));
  }
  const auto rows = static_cast<std::int32_t>(n);
  return {distances, sets, rows, static_cast<std::int32_t>(std::min(clusters, n)), trees, labels, counts};
}

Metric checkedMetric(const char* name) {
  requireArray("metric", name, 1);
  if (const auto metric = metricNamed(name)) return *metric;
  std::string known;
  for (const Metric metric : allMetrics) known += fmt::format("{}{}", known.empty() ? "" : ", ", nameOf(metric));
  throw Error("there is no metric \"{}\"; choose from {}", name, known);
}

BackendChoice checkedBackend(const char* name) {
  requireArray("backend", name, 1);
  const std::string_view text = name;
  if (text == "auto") return BackendChoice::Auto;
  if (text == "cpu") return BackendChoice::Cpu;
  if (text == "cuda") return BackendChoice::Cuda;
  throw Error("there is no backend \"{}\"; choose from auto, cpu, cuda", text);
}

SetView checkedSet(const coppice_set& set, std::int64_t index) try {
  constexpr std::array scalars{Scalar::Float16, Scalar::BFloat16, Scalar::Float32, Scalar::Float64};
  requireRange("rows", set.rows, 0, maxRows);
  requireRange("columns", set.columns, 0, maxRows);
  requireRange("type", set.type, COPPICE_FLOAT16, COPPICE_FLOAT64);
  const Scalar scalar = scalars.at(set.type);
  if (set.rows * set.columns > 0) requireArray("data", set.data, bytesOf(scalar));
  return {set.data, scalar, static_cast<std::int32_t>(set.rows), static_cast<std::int32_t>(set.columns)};
} catch (const Error& error) {
  throw Error("set {}: {}", index, error.what());
}

/// Returns the warnings.
std::string linkRagged(Linker linker, std::span<const SetView> sets, Metric metric, double* trees) {
  const bool startedOnGpu = linker.status().onGpu;
  const std::vector<LinkedSet> results = linker.link(sets, {metric});
  std::string warnings;
  if (startedOnGpu && !linker.status().onGpu) warnings = linker.status().reason + "; the CPU took over\n";
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i].fault.empty()) throw Error("set {}: {}", i, results[i].fault);
    for (const std::string& warning : results[i].warnings) warnings += fmt::format("set {}: {}\n", i, warning);
    writeMatrix(results[i].tree, trees);
    trees += 4 * results[i].tree.merges.size();
  }
  return warnings;
}

}  // namespace
}  // namespace coppice

using namespace coppice;

// NOLINTBEGIN(readability-identifier-naming): C names.
int coppice_ward_cpu(const float* distances, int64_t sets, int64_t n, int64_t clusters, double* trees, int32_t* labels,
                     int32_t* counts, int threads) {
  return guarded([&] {
    const auto batch = checkedBatch(distances, sets, n, clusters, trees, labels, counts);
    requireRange("threads", threads, 0);
    if (sets > 0) withThreads(threads, [&] { linkOnHost(batch); });
  });
}

int coppice_ward_cuda(const float* distances, int64_t sets, int64_t n, int64_t clusters, double* trees, int32_t* labels,
                      int32_t* counts, void* workspace, size_t workspace_bytes, void* stream) {
  return guarded([&] {
    const auto batch = checkedBatch(distances, sets, n, clusters, trees, labels, counts);
    // A grid has a block for each set.
    requireRange("sets", sets, 0, std::numeric_limits<std::int32_t>::max());
    if (sets == 0) return;
    const std::size_t needed = deviceWorkspaceBytes(sets, batch.rows);
    if (workspace_bytes < needed) throw Error("the workspace has {} bytes and needs {}", workspace_bytes, needed);
    if (needed > 0) requireArray("workspace", workspace, 1);
    linkOnDevice(batch, workspace, stream);
  });
}

size_t coppice_ward_workspace_bytes(int64_t sets, int64_t n) {
  std::size_t bytes = 0;
  guarded([&] {
    requireShape(sets, n);
    if (sets > 0) bytes = deviceWorkspaceBytes(sets, static_cast<std::int32_t>(n));
  });
  return bytes;
}

int coppice_linkage(const coppice_set* sets, int64_t count, const char* metric, const char* backend, int device,
                    int threads, double* trees) {
  return guarded([&] {
    requireRange("count", count, 0);
    requireRange("device", device, 0);
    requireRange("threads", threads, 0);
    if (count > 0) requireArray("sets", sets, alignof(coppice_set));
    std::vector<SetView> views(count);
    for (std::int64_t i = 0; i < count; ++i) {
      views[i] = checkedSet(sets[i], i);
      if (views[i].rows > 1) requireArray("trees", trees, sizeof(double));
    }
    const Metric chosen = checkedMetric(metric);
    const EngineOptions options{checkedBackend(backend), device, threads};
    Workload workload;
    for (const SetView& set : views) workload.add(set.rows, set.columns, chosen);
    // Selecting a card binds the thread to it, for torch as well, so that is done on a thread of our own.
    const auto where = triesCuda(options.backend, workload) ? std::launch::async : std::launch::deferred;
    lastWarnings = std::async(where, [&] { return linkRagged(Linker(options, workload), views, chosen, trees); }).get();
  });
}

const char* coppice_last_error() {
  return lastError.c_str();
}

const char* coppice_last_warnings() {
  return lastWarnings.c_str();
}
// NOLINTEND(readability-identifier-naming)
