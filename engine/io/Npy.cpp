#include "io/Npy.h"

#include <cstring>

#include "core/Error.h"
#include "io/InputFile.h"
#include "io/SlabCache.h"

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
    if (transposed_) return slabs_.read(first, count, out);
    file_->read(dataOffset_ + first * width, count * width, out);
  }

  /// Fortran order keeps the first axis together, so each place on the other axes is one read.
  void gather(std::int64_t first, std::int64_t count, std::byte* slab) const {
    const std::int64_t width = type().bytes;
    const std::int64_t inner = size() / shape()[0];
    std::vector<std::byte> column(count * width);
    for (std::int64_t i = 0; i < inner; ++i) {
      file_->read(dataOffset_ + (first + fortranOffset(i)) * width, count * width, column.data());
      for (std::int64_t k = 0; k < count; ++k) std::memcpy(&slab[(k * inner + i) * width], &column[k * width], width);
    }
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
  mutable SlabCache slabs_{*this, 16 << 20, transposed_ ? shape()[0] : 0, std::bind_front(&NpyArray::gather, this)};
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
