#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>

#include "io/Bytes.h"

namespace coppice {

enum class FileKind : std::uint8_t { Hdf5, Npy, Other };

/// Judges by content, not by name. Throws if the file is missing, unreadable, empty or a folder.
[[nodiscard]] FileKind kindOfFile(const std::filesystem::path& path);

/// A regular file that several threads may read at once.
class InputFile final : public Bytes {
public:
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() override;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::int64_t size() const override { return status_.st_size; }
  /// Seconds since 1970.
  [[nodiscard]] std::int64_t modified() const { return status_.st_mtime; }
  [[nodiscard]] bool isSameFileAs(const InputFile& other) const;
  void read(std::int64_t offset, std::int64_t bytes, void* out) const override;

private:
  std::filesystem::path path_;
  int descriptor_;
  struct stat status_ {};
};

[[nodiscard]] FileKind kindOfFile(const InputFile& file);

}  // namespace coppice
