#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace coppice {

/// Nothing unless the whole text is one finite number of this type.
template <typename Number>
[[nodiscard]] std::optional<Number> parseNumber(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool isNumber = error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
  return isNumber ? std::optional(number) : std::nullopt;
}

}  // namespace coppice
