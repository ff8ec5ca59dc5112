#pragma once

#include "score/Report.h"

/// A report in words and columns, for a person.
namespace coppice {

/// "nDCG@10", "overlap" or "estimated overlap": what the report's cuts are judged by.
[[nodiscard]] std::string qualityName(const ScoreReport& report);

/// One cut's size and measured figures, without a full stop.
[[nodiscard]] std::string sentenceOn(const CutQuality& cut, const ScoreReport& report);

[[nodiscard]] std::string tableOf(const ScoreReport& report);

}  // namespace coppice
