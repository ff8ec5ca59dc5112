#pragma once

#include <filesystem>

namespace coppice {

/// Bytes that this process can still take without swapping, or passing the limit of its control group or of `ulimit`.
/// `root` is where `proc` and `sys` are found.
[[nodiscard]] double freeMemory(const std::filesystem::path& root = "/");

}  // namespace coppice
