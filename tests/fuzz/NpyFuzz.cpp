#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/Error.h"
#include "io/containers/Npy.h"

/// Any bytes give an `Error`, or a header that the reader can rely on.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    const coppice::NpyHeader header = coppice::parseNpyHeader({reinterpret_cast<const char*>(bytes), size});
    const bool hasWidth = header.type.isNumber() ? std::has_single_bit(header.type.bytes) && header.type.bytes <= 8
                                                 : header.form != nullptr || header.cells.characters > 0;
    const bool sound = hasWidth && header.dataOffset > 0 && static_cast<std::size_t>(header.dataOffset) <= size &&
                       std::ranges::none_of(header.shape, [](std::int64_t length) { return length < 0; });
    if (!sound) std::abort();
  } catch (const coppice::Error&) {
    return 0;
  }
  return 0;
}
