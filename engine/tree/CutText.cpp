#include "tree/CutText.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tree/ParseNumber.h"

namespace coppice {
namespace {

constexpr std::array<std::string_view, 3> cutNames{"clusters", "pool-factor", "height"};

}  // namespace

std::string textOf(const CutRule& cut) {
  return fmt::format("{}={}", cutNames.at(static_cast<std::size_t>(cut.kind)), cut.value);
}

std::optional<CutRule> parseCut(std::string_view text) {
  const std::size_t equals = text.find('=');
  const auto* name = std::ranges::find(cutNames, text.substr(0, equals));
  const auto value = parseNumber<double>(text.substr(equals + 1));
  if (name == cutNames.end() || !value) return std::nullopt;
  const auto kind = static_cast<CutRule::Kind>(name - cutNames.begin());
  return *value >= (kind == CutRule::Kind::Height ? 0 : 1) ? std::optional(CutRule{kind, *value}) : std::nullopt;
}

}  // namespace coppice
