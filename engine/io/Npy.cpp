#include "io/Npy.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "core/Error.h"
#include "io/InputFile.h"

namespace coppice {
namespace {

class NpyArray final : public Array {
public:
  NpyArray(std::unique_ptr<InputFile> file, const NpyHeader& header)
      : Array(file->path().string(), header.shape, header.type),
        file_(std::move(file)),
        dataOffset_(header.dataOffset),
        transposed_(header.fortranOrder && shape().size() > 1) {
    const std::int64_t needed = dataOffset_ + size() * type().bytes;
    if (file_->size() < needed) {
      throw Error("{} is cut off: {} {} takes {} bytes, and it has {}.", place(), textOf(shape()), type().name(),
                  needed, file_->size());
    }
  }

  [[nodiscard]] bool readsInParallel() const override { return !transposed_; }

private:
  void readStored(std::int64_t first, std::int64_t count, std::byte* out) const override {
    const std::int64_t width = type().bytes;
    if (!transposed_) return file_->read(dataOffset_ + first * width, count * width, out);

    const std::scoped_lock lock(mutex_);
    for (std::int64_t at = first * width, end = (first + count) * width; at < end;) {
      if (at < slabStart_ || at >= slabStart_ + std::ssize(slab_)) loadSlab(at / width);
      const std::int64_t bytes = std::min(end, slabStart_ + std::ssize(slab_)) - at;
      out = std::copy_n(slab_.data() + (at - slabStart_), bytes, out);
      at += bytes;
    }
  }

  /// Fortran order scatters a row over the whole file, so many steps of the first axis are gathered at a time.
  void loadSlab(std::int64_t element) const {
    constexpr std::int64_t slabBytes = 16 << 20;
    const std::int64_t width = type().bytes;
    const std::int64_t inner = size() / shape()[0];
    const std::int64_t most = std::max<std::int64_t>(1, slabBytes / (inner * width));
    const std::int64_t first = element / inner / most * most;
    const std::int64_t count = std::min(most, shape()[0] - first);

    slab_ = {};
    std::vector<std::byte> slab(count * inner * width);
    std::vector<std::byte> column(count * width);
    for (std::int64_t i = 0; i < inner; ++i) {
      file_->read(dataOffset_ + (first + fortranOffset(i)) * width, count * width, column.data());
      for (std::int64_t k = 0; k < count; ++k) std::memcpy(&slab[(k * inner + i) * width], &column[k * width], width);
    }
    slab_ = std::move(slab);
    slabStart_ = first * inner * width;
  }

  /// Where the element that is `index` in C order is stored, for one at the start of the first axis.
  [[nodiscard]] std::int64_t fortranOffset(std::int64_t index) const {
    std::int64_t offset = 0;
    for (std::size_t axis = shape().size() - 1; axis > 0; --axis) {
      offset = (offset + index % shape()[axis]) * shape()[axis - 1];
      index /= shape()[axis];
    }
    return offset;
  }

  std::unique_ptr<InputFile> file_;
  std::int64_t dataOffset_;
  bool transposed_;

  mutable std::mutex mutex_;
  /// The bytes from `slabStart_` on, as C order would have them.
  mutable std::vector<std::byte> slab_;
  mutable std::int64_t slabStart_ = 0;
};

NpyHeader headerOf(const InputFile& file) {
  try {
    return parseNpyHeader(file.text(0, 1 << 17));
  } catch (const Error& error) {
    throw Error("{} cannot be read: {}.", file.path().string(), error.what());
  }
}

}  // namespace

std::unique_ptr<Array> openNpy(const std::filesystem::path& path) {
  auto file = std::make_unique<InputFile>(path);
  const NpyHeader header = headerOf(*file);
  return std::make_unique<NpyArray>(std::move(file), header);
}

}  // namespace coppice
