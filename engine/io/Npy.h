#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "io/Array.h"

namespace coppice {

struct NpyHeader {
  ElementType type;
  Shape shape;
  bool fortranOrder = false;
  std::int64_t dataOffset = 0;
};

/// Parses the first bytes of a .npy file. Throws `Error` with the cause alone.
[[nodiscard]] NpyHeader parseNpyHeader(std::string_view bytes);

/// Throws unless the file holds a whole array of numbers.
[[nodiscard]] std::unique_ptr<Array> openNpy(const std::filesystem::path& path);

}  // namespace coppice
