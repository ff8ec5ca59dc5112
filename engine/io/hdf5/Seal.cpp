#include "io/hdf5/Seal.h"

#include <libdeflate.h>

#include "core/Error.h"
#include "io/arrays/InputFile.h"
#include "io/containers/FileType.h"

namespace coppice {
namespace {

constexpr std::string_view sealStart = "Coppice shard, CRC-32 ";

}  // namespace

std::string sealFor(const std::filesystem::path& path, const Progress& progress) {
  constexpr std::int64_t step = 256 << 10;
  const InputFile file(path);
  std::uint32_t crc = 0;
  for (std::int64_t first = sealBytes; first < file.size(); first += step) {
    progress.throwIfCancelled();
    const std::string bytes = file.text(first, step);
    crc = libdeflate_crc32(crc, bytes.data(), bytes.size());
  }
  std::string seal = fmt::format("{}{:08x}\n", sealStart, crc);
  seal.resize(sealBytes);
  return seal;
}

void requireUndamaged(const std::filesystem::path& shard, const Progress& progress) {
  const InputFile file(shard);
  const std::string start = file.text(0, sealBytes);
  // Either sign will do, since the damage may have hit the other.
  const bool isSealed = start.starts_with(sealStart) || (!start.starts_with(hdf5Signature) &&
                                                         file.text(sealBytes, hdf5Signature.size()) == hdf5Signature);
  if (start.empty() || (isSealed && start != sealFor(shard, progress))) {
    throw Error("{} is damaged: it does not hold what was written. Delete it, and run that shard again.",
                shard.string());
  }
}

}  // namespace coppice
