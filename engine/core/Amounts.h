#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace coppice {

/// "1 set" or "12,000 sets".
[[nodiscard]] std::string countOf(std::int64_t count, std::string_view noun);

/// Three significant digits, in powers of 1,000: "48.6 MB".
[[nodiscard]] std::string sizeOf(std::int64_t bytes);

}  // namespace coppice
