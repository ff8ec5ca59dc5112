#pragma once

#include "score/Report.h"

namespace coppice {

/// A row for the unpooled corpus and one for each cut, under the names of the JSON report.
[[nodiscard]] std::string csvOf(const ScoreReport& report);

/// Why the names cannot stand in a TREC run, whose cells are parted by spaces; nothing if they can.
[[nodiscard]] std::optional<std::string> unfitForRun(std::span<const std::string> names);

/// The rankings of one of the report's cuts, in TREC's run format.
[[nodiscard]] std::string trecRunOf(const Search& search, const ScoreReport& report, std::size_t cut);

}  // namespace coppice
