#pragma once

#include "jobs/OpenFile.h"

namespace coppice {

/// The settings that the window remembers for each file, and that Undo covers.
struct Choices {
  Recipe recipe;
  CutRule cut;
  Pooling pooling;
  QueryFiles queryFiles;

  bool operator==(const Choices&) const = default;
};

/// What a file opens with. The command line wins over what was `kept` for the file. With nothing kept, the `current`
/// recipe and cut carry over, and the pooling options are those that suit the file.
[[nodiscard]] Choices openingChoices(const OpenedFile& file, const std::optional<Choices>& kept,
                                     const Choices& current);

}  // namespace coppice
