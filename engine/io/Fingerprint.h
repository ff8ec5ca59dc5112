#pragma once

#include <span>

#include "io/FileStamp.h"

namespace coppice {

/// Of the sets' sizes and the file's bytes: all of them up to a megabyte, and as many, evenly spread, of a larger file.
/// Results store it, so it must never change.
[[nodiscard]] std::string fingerprintOfFile(const std::filesystem::path& path, std::span<const std::int64_t> rows);

/// Of the sets' sizes, the files' names and sizes, and a megabyte from the middles of files spread over the folder.
[[nodiscard]] std::string fingerprintOfFolder(std::span<const FileStamp> files, std::span<const std::int64_t> rows);

}  // namespace coppice
