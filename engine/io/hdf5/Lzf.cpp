#include <lzf.h>

#include "io/hdf5/Library.h"

namespace coppice::hdf5 {
namespace {

/// Swaps a compressed chunk for its content, whose size h5py records as the filter's third value. 0 is failure.
std::size_t decompress(unsigned flags, std::size_t valueCount, const unsigned* values, std::size_t bytes,
                       std::size_t* capacity, void** chunk) {
  if ((flags & H5Z_FLAG_REVERSE) == 0 || valueCount < 3 || values[2] == 0) return 0;
  // For strings of variable length the recorded size counts 8 bytes an element where the file takes 16.
  for (const unsigned room : {values[2], 2 * values[2] + 4}) {
    void* content = H5allocate_memory(room, false);
    if (content == nullptr) return 0;
    const unsigned size = lzf_decompress(*chunk, static_cast<unsigned>(bytes), content, room);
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
