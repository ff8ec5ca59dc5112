#pragma once

#include "io/InputFile.h"

namespace coppice {

enum class FileType : std::uint8_t { Hdf5, Npy, Zip, Safetensors, Text, Foreign };

/// Judges by content, not by name.
[[nodiscard]] FileType typeOf(const InputFile& file);

/// What a `Foreign` file is and how to convert it, in sentences that read on from its name.
[[nodiscard]] std::string whyNotRead(const InputFile& file);

}  // namespace coppice
