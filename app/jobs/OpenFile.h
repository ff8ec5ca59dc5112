#pragma once

#include <QString>
#include <optional>

#include "io/ResultFile.h"
#include "pool/Pooling.h"
#include "tree/corpus/Forest.h"
#include "widgets/sets/SetList.h"

namespace coppice {

/// Both are empty while no queries are open. Judgements are optional.
struct QueryFiles {
  std::filesystem::path queries;
  std::filesystem::path judgements;

  bool operator==(const QueryFiles&) const = default;
};

/// Which settings the command line gave. They win over those that the file was left with.
struct GivenOptions {
  bool metric = false;
  bool protect = false;
  bool cut = false;
  bool lengthPower = false;
  bool type = false;
};

struct OpenRequest {
  /// A file or folder of embeddings, or a result file. Empty for the built-in sample.
  std::filesystem::path path;
  InputOptions input;
  SetIndex firstSet = 0;
  /// If not empty, it takes the place of `firstSet`.
  std::string setName;
  /// They win over those that the file was left with.
  std::optional<QueryFiles> queryFiles;
  GivenOptions given;
};

struct OpenedFile {
  OpenRequest request;
  std::shared_ptr<const Source> source;
  std::shared_ptr<const SetList> sets;
  /// For a result file: how its trees were made.
  std::optional<Provenance> provenance;
  /// The stored trees, or else a forest with none.
  ForestPtr forest;
  /// For a file that has not been open before: its own number type, and length 1 if its rows have that length.
  Pooling usualPooling;
  /// Only the sample has any.
  QueryFiles usualQueryFiles;
  /// A doubt about which set was asked for, or empty.
  std::string warning;
};

/// The pooling options in a file of trees that the window wrote. The defaults are not stored, and give nothing.
[[nodiscard]] std::optional<Pooling> storedPoolingOf(const OpenedFile& file);

/// Throws `AmbiguousInput`, `Cancelled` or `Error`.
[[nodiscard]] OpenedFile openFile(const OpenRequest& request, const Progress& progress);

}  // namespace coppice
