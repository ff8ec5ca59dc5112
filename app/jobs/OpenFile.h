#pragma once

#include <QString>
#include <optional>

#include "io/ResultFile.h"
#include "tree/corpus/Forest.h"
#include "widgets/sets/SetList.h"

namespace coppice {

struct OpenRequest {
  /// Embeddings, or a result file. Empty for the built-in sample.
  std::filesystem::path path;
  InputOptions input;
  SetIndex firstSet = 0;
};

struct OpenedFile {
  OpenRequest request;
  std::shared_ptr<const Source> source;
  std::shared_ptr<const SetList> sets;
  /// For a result file: how its trees were made.
  std::optional<Provenance> provenance;
  /// The stored trees, or else a forest with none.
  ForestPtr forest;
};

/// Throws `AmbiguousInput`, `Cancelled` or `Error`.
[[nodiscard]] OpenedFile openFile(const OpenRequest& request, const Progress& progress);

}  // namespace coppice
