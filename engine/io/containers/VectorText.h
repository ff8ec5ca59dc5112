#pragma once

#include "io/containers/Container.h"

namespace coppice {

/// Reads a table with a row of one set on each line. Its numbers are the unnamed array, its first column of text is
/// "/tokens", and any other is a value for each row. Titles, comments and a header may be there or not.
[[nodiscard]] std::shared_ptr<const Container> parseVectorText(std::string_view text, const std::filesystem::path& path,
                                                               const Progress& progress = {});

}  // namespace coppice
