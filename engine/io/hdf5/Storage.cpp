#include <array>
#include <climits>
#include <set>

#include "core/Error.h"
#include "io/hdf5/Reading.h"

namespace coppice::hdf5 {
namespace {

namespace fs = std::filesystem;
using Name = std::array<char, PATH_MAX>;

void checkFilters(hid_t creation, const std::string& place) {
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    Name name{};
    const H5Z_filter_t filter = H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, 64, name.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    throw Error(
        "{} needs HDF5 filter {} (\"{}\"), which is not installed. Point HDF5_PLUGIN_PATH at it, or write the file "
        "with "
        "gzip or lzf.",
        place, filter, name.data());
  }
}

void checkExternalFiles(hid_t dataset, hid_t creation, const std::string& place) {
  hsize_t left = H5Dget_storage_size(dataset);
  for (int i = 0; i < H5Pget_external_count(creation); ++i) {
    Name name{};
    off_t offset = 0;
    hsize_t bytes = 0;
    checked(H5Pget_external(creation, i, name.size() - 1, name.data(), &offset, &bytes), place);
    bytes = std::min(bytes, left);
    left -= bytes;
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(fileOf(dataset).parent_path() / name.data(), missing);
    if (bytes > 0 && (missing || size < offset + bytes)) {
      throw Error("{} keeps its numbers in {}, which is {}.", place, name.data(), missing ? "missing" : "cut off");
    }
  }
}

/// Looks where the library does: beside the file that refers to it, and in the working folder.
Handle openVirtualSource(const fs::path& holder, const fs::path& name, const char* dataset, const std::string& place) {
  const fs::path folder = holder.parent_path();
  for (const fs::path& path : {name == "." ? holder : folder / name, folder / name.filename(), name}) {
    std::error_code unreadable;
    if (!fs::is_regular_file(path, unreadable)) continue;
    const std::string source = fmt::format("{} draws on {} in {}", place, dataset, name.string());
    return {H5Dopen2(Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), source), dataset, H5P_DEFAULT), source};
  }
  throw Error("{} draws on {}, which is missing.", place, name.string());
}

void checkStorage(hid_t dataset, hid_t creation, const std::string& place, int depth) {  // NOLINT(misc-no-recursion)
  checkFilters(creation, place);
  checkExternalFiles(dataset, creation, place);
  if (H5Pget_layout(creation) != H5D_VIRTUAL) return;
  if (depth > 8) throw Error("{} is a virtual dataset that draws on itself.", place);

  std::size_t count = 0;
  checked(H5Pget_virtual_count(creation, &count), place);
  std::set<std::pair<std::string, std::string>> seen;
  for (std::size_t i = 0; i < count; ++i) {
    Name file{};
    Name name{};
    checked(H5Pget_virtual_filename(creation, i, file.data(), file.size() - 1), place);
    checked(H5Pget_virtual_dsetname(creation, i, name.data(), name.size() - 1), place);
    if (!seen.emplace(file.data(), name.data()).second) continue;
    const Handle source = openVirtualSource(fileOf(dataset), file.data(), name.data(), place);
    checkStorage(source, Handle(H5Dget_create_plist(source), place), place, depth + 1);
  }
}

}  // namespace

fs::path fileOf(hid_t object) {
  Name name{};
  H5Fget_name(object, name.data(), name.size() - 1);
  return name.data();
}

void checkStorage(hid_t dataset, hid_t creation, const std::string& place) {
  checkStorage(dataset, creation, place, 0);
}

}  // namespace coppice::hdf5
