#include "core/Amounts.h"

#include <fmt/format.h>

#include <array>

namespace coppice {

std::string countOf(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string sizeOf(std::int64_t bytes) {
  if (bytes < 1000) return countOf(bytes, "byte");
  constexpr std::array units{"kB", "MB", "GB", "TB"};
  double size = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; size >= 999.5 && unit + 1 < units.size(); ++unit) size /= 1000;
  return fmt::format("{:.3g} {}", size, units.at(unit));
}

}  // namespace coppice
