#include "io/containers/CheckedBytes.h"

#include <libdeflate.h>

#include "core/Error.h"

namespace coppice {
namespace {

class CheckedBytes final : public Bytes {
public:
  CheckedBytes(std::shared_ptr<const InputFile> file, const Checksum& checksum,
               std::shared_ptr<std::atomic<Soundness>> soundness)
      : file_(std::move(file)), checksum_(checksum), soundness_(std::move(soundness)) {}

  [[nodiscard]] std::int64_t size() const override { return file_->size(); }
  [[nodiscard]] Checksum checksum() const override { return checksum_; }

  void read(std::int64_t offset, std::int64_t bytes, void* out) const override {
    constexpr std::int64_t mostExtraBytes = 256 << 20;
    if (bytes == 0) return;
    file_->read(offset, bytes, out);
    const std::int64_t end = checksum_.offset + checksum_.size;
    if (*soundness_ == Soundness::Unchecked && checksum_.size - bytes <= mostExtraBytes) {
      // The bytes just read are not read again. Where a member is one set, they are nearly all of it.
      const std::uint32_t before = extended(0, checksum_.offset, offset);
      const std::uint32_t crc = extended(libdeflate_crc32(before, out, bytes), offset + bytes, end);
      *soundness_ = crc == checksum_.crc ? Soundness::Sound : Soundness::Damaged;
    }
    if (*soundness_ != Soundness::Damaged) return;
    throw Error("{} is damaged: bytes {} to {} do not match their checksum. Copy it or save it again.",
                file_->path().string(), checksum_.offset, end - 1);
  }

private:
  /// Carries a CRC on through the file's bytes from `first` to `end`.
  [[nodiscard]] std::uint32_t extended(std::uint32_t crc, std::int64_t first, std::int64_t end) const {
    constexpr std::int64_t step = 64 << 10;
    for (; first < end; first += step) {
      const std::string piece = file_->text(first, std::min(step, end - first));
      crc = libdeflate_crc32(crc, piece.data(), piece.size());
    }
    return crc;
  }

  std::shared_ptr<const InputFile> file_;
  Checksum checksum_;
  std::shared_ptr<std::atomic<Soundness>> soundness_;
};

}  // namespace

std::shared_ptr<const Bytes> checkedBytes(std::shared_ptr<const InputFile> file, const Checksum& checksum,
                                          std::shared_ptr<std::atomic<Soundness>> soundness) {
  if (checksum.crc == 0) return file;
  return std::make_shared<CheckedBytes>(std::move(file), checksum, std::move(soundness));
}

}  // namespace coppice
