#pragma once

#include "score/Report.h"

namespace coppice {

/// An SVG picture of quality against the share of vectors kept: a panel for nDCG where there are judgements, and one
/// for the overlap. `caption` is plain text, such as the options that were used.
[[nodiscard]] std::string chartOf(const ScoreReport& report, std::string_view caption);

}  // namespace coppice
