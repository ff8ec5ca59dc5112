#include "ward/cpu/FreeMemory.h"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace coppice {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Reads a line such as "MemAvailable: 1024 kB".
std::optional<double> bytesIn(const fs::path& file, std::string_view key) {
  std::ifstream table(file);
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with(key)) return std::strtod(line.c_str() + key.size(), nullptr) * 1024;
  }
  return std::nullopt;
}

/// The tightest limit of a control group and those above it. Inside a container only the top one may be there.
double tightestLimit(fs::path folder, const fs::path& group, const char* file) {
  double tightest = unlimited;
  for (const fs::path& part : "." / group.relative_path()) {
    folder /= part;
    if (double limit = 0; std::ifstream(folder / file) >> limit) tightest = std::min(tightest, limit);
  }
  return tightest;
}

/// Docker and Slurm set these. Each line is "number:controllers:group", and version 2 names no controllers.
double groupLimit(const fs::path& root) {
  double tightest = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group)) {
    if (controllers.empty()) {
      tightest = std::min(tightest, tightestLimit(root / "sys/fs/cgroup", group, "memory.max"));
    } else if (("," + controllers + ",").find(",memory,") != std::string::npos) {
      tightest = std::min(tightest, tightestLimit(root / "sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return tightest;
}

/// What is left under one of `ulimit`'s limits. `used` is the key under which the system counts against it.
double leftUnder(int resource, const fs::path& root, std::string_view used) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return std::max(static_cast<double>(limit.rlim_cur) - bytesIn(root / "proc/self/status", used).value_or(0), 0.0);
}

}  // namespace

double freeMemory(const fs::path& root) {
  return std::min({bytesIn(root / "proc/meminfo", "MemAvailable:").value_or(unlimited), groupLimit(root),
                   leftUnder(RLIMIT_AS, root, "VmSize:"), leftUnder(RLIMIT_DATA, root, "VmData:")});
}

}  // namespace coppice
