#include "score/Estimate.h"

#include <algorithm>
#include <cmath>

namespace coppice {

std::optional<double> estimateQuality(const ScoreReport& curve, CutRule::Kind kind, std::int64_t vectors) {
  std::vector<const CutQuality*> line =
      cutsOfKind(curve, kind == CutRule::Kind::Height ? kind : CutRule::Kind::PoolFactor);
  line.push_back(&curve.unpooled);
  const auto next = std::ranges::lower_bound(line, vectors, {}, &CutQuality::vectors);
  if (next == line.end()) return std::nullopt;
  const CutQuality& above = **next;
  if (above.vectors == vectors) return above.quality();
  if (next == line.begin()) return std::nullopt;
  const CutQuality& below = **(next - 1);
  const double way = static_cast<double>(vectors - below.vectors) / static_cast<double>(above.vectors - below.vectors);
  return std::lerp(below.quality(), above.quality(), way);
}

}  // namespace coppice
