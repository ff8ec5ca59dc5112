#pragma once

#include "app/state/Forest.h"
#include "widgets/loss/LossView.h"
#include "widgets/sets/SetList.h"

namespace coppice {

/// What one cut does to every set.
struct CorpusFigures {
  std::shared_ptr<const std::vector<SetFigures>> sets;
  CorpusCost cost;
  /// The set that loses most.
  std::optional<SetIndex> worst;
};

[[nodiscard]] CorpusFigures figuresOf(const Forest& forest, const CutRule& rule, std::int64_t bytesPerVector);

}  // namespace coppice
