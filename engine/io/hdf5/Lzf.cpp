#include <lzf.h>

#include <algorithm>
#include <climits>

#include "io/hdf5/Library.h"

namespace coppice::hdf5 {
namespace {

/// Swaps a compressed chunk for its content, and returns its size, or 0 if it is damaged.
std::size_t decompress(unsigned flags, std::size_t valueCount, const unsigned* values, std::size_t bytes,
                       std::size_t* capacity, void** chunk) {
  if ((flags & H5Z_FLAG_REVERSE) == 0 || bytes == 0) return 0;
  // h5py records the size as the filter's third value, but not for strings. Three bytes of lzf give at most 264.
  const std::size_t most = std::min<std::size_t>(88 * bytes, UINT_MAX);
  const std::size_t recorded = valueCount > 2 && values[2] > 0 ? values[2] : most;
  for (const std::size_t room : {std::min(recorded, most), most}) {
    void* content = H5allocate_memory(room, false);
    if (content == nullptr) return 0;
    const unsigned size = lzf_decompress(*chunk, static_cast<unsigned>(bytes), content, static_cast<unsigned>(room));
    H5free_memory(size == 0 ? content : std::exchange(*chunk, content));
    if (size == 0) continue;
    *capacity = room;
    return size;
  }
  return 0;
}

}  // namespace

void registerLzf() {
  const H5Z_class2_t filter{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, decompress};
  H5Zregister(&filter);
}

}  // namespace coppice::hdf5
