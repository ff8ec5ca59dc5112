#include <cstdlib>

#include "core/Error.h"
#include "io/containers/Safetensors.h"

/// Any header gives an `Error`, or tensors that lie within the data.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace coppice;
  constexpr std::int64_t dataBytes = 4096;
  try {
    for (const auto& [dataset, begin, end] :
         parseSafetensorsHeader({reinterpret_cast<const char*>(bytes), size}, dataBytes)) {
      std::uint64_t needed = dataset.type.bytes;
      for (const std::int64_t length : dataset.shape) needed *= length;
      if (begin < 0 || end < begin || end > dataBytes) std::abort();
      if (dataset.type.isNumber() && needed != static_cast<std::uint64_t>(end - begin)) std::abort();
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
