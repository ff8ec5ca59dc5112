#pragma once

#include "io/arrays/InputFile.h"

namespace coppice {

inline constexpr std::string_view hdf5Signature = "\x89HDF\r\n\x1a\n";

enum class FileType : std::uint8_t { Hdf5, Npy, Zip, Safetensors, Text, Foreign };

/// Judges by content, not by name.
[[nodiscard]] FileType typeOf(const InputFile& file);
/// The same, but a file that cannot be opened is `Foreign` and no error.
[[nodiscard]] FileType typeIfReadable(const std::filesystem::path& path);

/// These divide `inputSuffixes` between them.
[[nodiscard]] bool isSuffixOfTable(std::string_view suffix);
[[nodiscard]] bool isSuffixOfArrays(std::string_view suffix);

/// The path in quotes, for a line of Python in a message.
[[nodiscard]] std::string pythonText(const std::filesystem::path& path);

/// What a `Foreign` file is and how to convert it, in words that follow its name: "is empty."
[[nodiscard]] std::string whyNotRead(const InputFile& file);

}  // namespace coppice
