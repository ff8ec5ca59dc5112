#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tree/Cut.h"

namespace coppice {

/// "clusters=64", "pool-factor=2" or "height=0.4". With "--" in front it is the option that asks for that cut.
[[nodiscard]] std::string textOf(const CutRule& cut);

/// The reverse of `textOf`. Nothing for another text, or for a number out of range.
[[nodiscard]] std::optional<CutRule> parseCut(std::string_view text);

}  // namespace coppice
