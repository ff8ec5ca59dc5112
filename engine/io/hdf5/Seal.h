#pragma once

#include <filesystem>
#include <string>

#include "core/Progress.h"

/// A shard starts with a seal: a checksum of the rest of the file, in a block that HDF5 passes over. It is compared
/// before HDF5 reads anything, since that library notices no damage to numbers, and can crash on damage elsewhere.
namespace coppice {

inline constexpr std::int64_t sealBytes = 512;

/// The seal for a file that has room for one.
[[nodiscard]] std::string sealFor(const std::filesystem::path& path, const Progress& progress = {});

/// Throws if a shard is empty or no longer matches its seal. One without a seal passes.
void requireUndamaged(const std::filesystem::path& shard, const Progress& progress = {});

}  // namespace coppice
