#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/Progress.h"
#include "io/Array.h"

namespace coppice {

/// What is known of a dataset without reading it.
struct DatasetInfo {
  /// From the root: "/corpus/embeddings".
  std::string path;
  Shape shape;
  ElementType type;
  /// Why it cannot be opened, such as a link to a missing file; otherwise empty.
  std::string fault;

  [[nodiscard]] std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
  /// The path of its group; empty for the root.
  [[nodiscard]] std::string_view group() const { return std::string_view(path).substr(0, path.rfind('/')); }
};

using Hdf5Dataset = Array;

/// An HDF5 file open for reading, from any thread. Every failure is an `Error` that names the place and the cause.
class Hdf5File {
public:
  explicit Hdf5File(const std::filesystem::path& path);

  /// Every dataset in every group, in natural order ("doc2" before "doc10"). A group that several links lead to is
  /// listed once: under `firstPath` if it lies on that.
  [[nodiscard]] std::vector<DatasetInfo> datasets(const Progress& progress = {}, std::string_view firstPath = {}) const;
  /// The dataset keeps the file open.
  [[nodiscard]] std::unique_ptr<Array> open(const std::string& dataset) const;

  /// Attributes of the root; nothing where there is none of that name and type.
  [[nodiscard]] std::optional<std::string> textAttribute(const char* name) const;
  [[nodiscard]] std::optional<std::int64_t> integerAttribute(const char* name) const;

  struct State;

private:
  std::shared_ptr<const State> state_;
};

}  // namespace coppice
