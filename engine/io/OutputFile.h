#pragma once

#include <filesystem>
#include <string_view>

namespace coppice {

/// A file that appears whole or not at all. It is written beside its target, and `commit` renames it into place.
/// Without that it is removed, and whatever was at the target stays.
class OutputFile {
public:
  explicit OutputFile(std::filesystem::path target);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Where a library that wants a path should write.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }

  void append(std::string_view bytes);
  /// A network file system may report a full disk only now. `commit` does it if need be.
  void close();
  void commit();

private:
  std::filesystem::path target_;
  /// The target with its symbolic links followed.
  std::filesystem::path destination_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

/// Whether two paths name one file, existing or yet to be written.
[[nodiscard]] bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws if `output` is `input` under any name.
void refuseToOverwrite(const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace coppice
