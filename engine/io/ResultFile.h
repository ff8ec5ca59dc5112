#pragma once

#include <optional>

#include "io/Source.h"
#include "tree/CutText.h"

namespace coppice {

/// One of `count` runs of a file's sets.
struct Shard {
  std::int32_t index = 0;
  std::int32_t count = 1;

  bool operator==(const Shard&) const = default;
};

/// Reads "I/N"; nothing unless 0 <= I < N.
[[nodiscard]] std::optional<Shard> parseShard(std::string_view text);

/// How a result was made: the root attributes of the files that `link` and `pool` write.
struct Provenance {
  Origin source;
  Recipe recipe;
  CutRule cut;
  std::string engine;
  Shard shard;
  /// Whether pooled vectors are scaled to length 1.
  bool normalized = false;
};

/// The trees of a result file. The three lists run in step.
struct StoredResult {
  Provenance provenance;
  std::vector<SetIndex> sets;
  std::vector<std::string> names;
  std::vector<Linkage> trees;
};

/// Whether the file is one of Coppice's HDF5 files of trees. A pooled file is not: it opens as a `Source`.
[[nodiscard]] bool isResultFile(const std::filesystem::path& path);

/// Checks that every tree is a tree.
[[nodiscard]] StoredResult readResult(const std::filesystem::path& path, const Progress& progress = {});

/// Opens the input that a result was made from: at its stored path or, failing that, beside the result at `path`.
/// Throws `Error` if it is gone or has changed.
[[nodiscard]] std::unique_ptr<Source> openSourceOf(const StoredResult& result, const std::filesystem::path& path,
                                                   const Progress& progress = {});

}  // namespace coppice
