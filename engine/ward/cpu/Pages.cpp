#include "ward/cpu/Memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <new>
#include <string>

#include "core/Error.h"
#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

constexpr std::size_t hugePage = 1 << 21;
constexpr std::align_val_t cacheLine{64};
constexpr double unlimited = std::numeric_limits<double>::infinity();

thread_local Pages::Block keptBlock;

double systemMemory() {
  std::ifstream table("/proc/meminfo");
  std::string word;
  while (table >> word && word != "MemAvailable:") {
  }
  double kibibytes = 0;
  return table >> kibibytes ? kibibytes * 1024 : unlimited;
}

/// The tightest limit of this process's control group and of those above it, as Docker and Slurm set them.
double groupLimit() {
  std::ifstream groups("/proc/self/cgroup");
  std::string line;
  while (std::getline(groups, line) && !line.starts_with("0::")) {
  }
  double tightest = unlimited;
  std::filesystem::path group = "/sys/fs";
  for (const auto& part : std::filesystem::path("cgroup" + line.erase(0, 3))) {
    group /= part;
    if (double limit = 0; std::ifstream(group / "memory.max") >> limit) tightest = std::min(tightest, limit);
  }
  return tightest;
}

void* mapPages(std::size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw Error("there is no memory left for a distance matrix of {} MiB", bytes >> 20);
  madvise(start, bytes, MADV_HUGEPAGE);
  return start;
}

}  // namespace

double freeMemory() {
  return std::min(systemMemory(), groupLimit());
}

void Pages::Release::operator()(void* start) const {
  if (bytes < hugePage) {
    operator delete(start, cacheLine);
  } else {
    munmap(start, bytes);
  }
}

// Moved out, since a thread that waits inside one set may take up another meanwhile.
Pages::Pages() : block_(std::move(keptBlock)) {}

Pages::~Pages() {
  if (block_.get_deleter().bytes <= tuning::keptBytes) keptBlock = std::move(block_);
}

float* Pages::floats(std::size_t count) {
  const std::size_t bytes = count * sizeof(float);
  if (!block_ || bytes > block_.get_deleter().bytes) {
    block_.reset();
    block_ = {bytes < hugePage ? operator new(bytes, cacheLine) : mapPages(bytes), {bytes}};
  }
  return static_cast<float*>(block_.get());
}

}  // namespace coppice
