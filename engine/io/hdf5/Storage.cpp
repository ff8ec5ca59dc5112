#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdlib>
#include <map>
#include <numeric>
#include <sstream>

#include "core/Error.h"
#include "io/hdf5/Internals.h"

namespace coppice::hdf5 {
namespace {

namespace fs = std::filesystem;

/// The name that `get(arguments..., buffer, size)` gives.
template <typename Get, typename... Arguments>
std::string nameFrom(const std::string& place, Get get, const Arguments&... arguments) {
  std::array<char, PATH_MAX> name{};
  checked(get(arguments..., name.data(), name.size() - 1), place);
  return name.data();
}

void checkFilters(hid_t creation, const std::string& place) {
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    std::array<char, 64> name{};
    const auto filter = H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr);
    if (H5Zfilter_avail(checked(filter, place)) > 0) continue;
    throw Error(
        "{} needs HDF5 filter {} (\"{}\"), which is not installed. "
        "Point HDF5_PLUGIN_PATH at it, or write the file with gzip or lzf.",
        place, filter, name.data());
  }
}

fs::path folderOfExternalFiles(hid_t dataset, const std::string& place) {
  return nameFrom(place, H5Pget_efile_prefix, Handle(H5Dget_access_plist(dataset), place));
}

void checkExternalFiles(hid_t dataset, hid_t creation, const std::string& place) {
  if (H5Pget_external_count(creation) <= 0) return;
  const fs::path folder = folderOfExternalFiles(dataset, place);
  hsize_t left = H5Dget_storage_size(dataset);
  for (int i = 0; i < H5Pget_external_count(creation); ++i) {
    std::array<char, PATH_MAX> name{};
    off_t offset = 0;
    hsize_t bytes = 0;
    checked(H5Pget_external(creation, i, name.size() - 1, name.data(), &offset, &bytes), place);
    bytes = std::min(bytes, left);
    left -= bytes;
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(folder / name.data(), missing);
    if (bytes > 0 && (missing || size < offset + bytes)) {
      throw Error("{} keeps its numbers in {}, which is {}.", place, name.data(), missing ? "missing" : "cut off");
    }
  }
}

/// Where the library looks for a virtual dataset's source, in its order.
std::vector<fs::path> placesOfSource(hid_t dataset, fs::path name, const std::string& place) {
  const fs::path holder = fileOf(dataset, place);
  if (name == ".") return {holder};
  std::vector<fs::path> places;
  if (name.is_absolute()) places.push_back(std::exchange(name, name.filename()));
  if (const char* prefixes = std::getenv("HDF5_VDS_PREFIX")) {
    std::istringstream list(prefixes);
    for (std::string prefix; std::getline(list, prefix, ':');) places.push_back(prefix / name);
    // The whole value once more, with a leading ${ORIGIN} replaced.
    const std::string expanded = nameFrom(place, H5Pget_virtual_prefix, Handle(H5Dget_access_plist(dataset), place));
    if (!expanded.empty()) places.push_back(expanded / name);
  }
  std::error_code unreachable;
  places.insert(places.end(),
                {holder.parent_path() / name, name, fs::canonical(holder, unreachable).parent_path() / name});
  return places;
}

std::optional<fs::path> findSource(hid_t dataset, const std::string& file, const std::string& place) {
  for (const fs::path& path : placesOfSource(dataset, file, place)) {
    if (std::error_code unreadable; fs::is_regular_file(path, unreadable)) return path;
  }
  return std::nullopt;
}

/// Whether a source of this shape has all that a mapping takes from it.
bool fillsMapping(const Shape& source, hid_t creation, std::size_t mapping, const std::string& place) {
  const Handle taken(H5Pget_virtual_srcspace(creation, mapping), place);
  if (H5Sget_select_type(taken) == H5S_SEL_NONE) return true;
  if (H5Sget_select_type(taken) == H5S_SEL_ALL) {
    const Handle filled(H5Pget_virtual_vspace(creation, mapping), place);
    const double size = std::accumulate(source.begin(), source.end(), 1.0, std::multiplies());
    return static_cast<double>(H5Sget_select_npoints(filled)) <= size;
  }
  Lengths first{};
  Lengths last{};
  checked(H5Sget_select_bounds(taken, first.data(), last.data()), place);
  return std::equal(source.begin(), source.end(), last.begin(),
                    [](hsize_t length, hsize_t index) { return index < length || index == H5S_UNLIMITED; });
}

struct StorageCheck {
  const std::string& place;
  std::vector<Handle> sourceFiles;

  void check(hid_t dataset, int depth) {  // NOLINT(misc-no-recursion): the depth is bounded
    const Handle creation(H5Dget_create_plist(dataset), place);
    checkFilters(creation, place);
    checkExternalFiles(dataset, creation, place);
    if (H5Pget_layout(creation) != H5D_VIRTUAL) return;
    if (depth > 8) throw Error("{} is a virtual dataset that draws on itself.", place);

    std::size_t count = 0;
    checked(H5Pget_virtual_count(creation, &count), place);
    std::map<std::pair<std::string, std::string>, Shape> shapes;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string file = nameFrom(place, H5Pget_virtual_filename, creation, i);
      const std::string name = nameFrom(place, H5Pget_virtual_dsetname, creation, i);
      const auto [shape, isNew] = shapes.try_emplace({file, name});
      if (isNew) {
        const Handle source = openSource(dataset, file, name);
        check(source, depth + 1);
        shape->second = shapeOf(Handle(H5Dget_space(source), place));
      }
      if (fillsMapping(shape->second, creation, i, place)) continue;
      throw Error("{} draws on more of {} in {} than its {}.", place, name, file, textOf(shape->second));
    }
  }

  Handle openSource(hid_t dataset, const std::string& file, const std::string& name) {
    const auto path = findSource(dataset, file, place);
    if (!path) throw Error("{} draws on {}, which is missing.", place, file);
    const std::string source = fmt::format("{} draws on {} in {}", place, name, file);
    sourceFiles.emplace_back(H5Fopen(path->c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), source);
    return {H5Dopen2(sourceFiles.back(), name.c_str(), H5P_DEFAULT), source};
  }
};

/// Unlike `StorageCheck` this goes on past what is missing, since the dataset may never be read.
void collectFiles(
    hid_t dataset, const std::string& place, Paths& files,
    std::set<std::pair<fs::path, std::string>>& seen) {  // NOLINT(misc-no-recursion): no source is visited twice
  const Handle creation(H5Dget_create_plist(dataset), place);
  for (int i = 0; i < H5Pget_external_count(creation); ++i) {
    std::array<char, PATH_MAX> name{};
    checked(H5Pget_external(creation, i, name.size() - 1, name.data(), nullptr, nullptr), place);
    files.insert(folderOfExternalFiles(dataset, place) / name.data());
  }
  std::size_t count = 0;
  if (H5Pget_layout(creation) == H5D_VIRTUAL) checked(H5Pget_virtual_count(creation, &count), place);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = nameFrom(place, H5Pget_virtual_dsetname, creation, i);
    const auto path = findSource(dataset, nameFrom(place, H5Pget_virtual_filename, creation, i), place);
    std::error_code unreachable;
    if (!path || !seen.emplace(fs::canonical(*path, unreachable), name).second) continue;
    files.insert(*path);
    const hid_t fileId = H5Fopen(path->c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    if (fileId < 0) continue;
    const Handle file(fileId, place);
    const hid_t sourceId = H5Dopen2(file, name.c_str(), H5P_DEFAULT);
    if (sourceId < 0) continue;
    const Handle source(sourceId, place);
    files.insert(fileOf(source, place));
    collectFiles(source, place, files, seen);
  }
}

/// Descriptors must be left for the outputs, and for the library, which opens a source again even if it is open.
void requireSpareDescriptors(const std::string& place) {
  constexpr long spare = 64;
  std::error_code unknown;
  if (std::distance(fs::directory_iterator("/proc/self/fd", unknown), {}) + spare <= ::sysconf(_SC_OPEN_MAX)) return;
  throw Error("{}: {}.", place, tooManyFiles);
}

}  // namespace

fs::path fileOf(hid_t object, const std::string& place) {
  return nameFrom(place, H5Fget_name, object);
}

bool liesInOnePiece(hid_t dataset) {
  const haddr_t offset = H5Dget_offset(dataset);
  // The library adds the size of a user block, a power of two, even to the -1 that stands for no offset.
  return offset != HADDR_UNDEF && !std::has_single_bit(offset + 1);
}

std::vector<Handle> checkStorage(hid_t dataset, const std::string& place) {
  if (liesInOnePiece(dataset)) return {};
  StorageCheck storage{place};
  storage.check(dataset, 0);
  if (!storage.sourceFiles.empty()) requireSpareDescriptors(place);
  return std::move(storage.sourceFiles);
}

void addFilesBehind(hid_t dataset, const std::string& place, Paths& files) {
  std::set<std::pair<fs::path, std::string>> seen;
  collectFiles(dataset, place, files, seen);
}

}  // namespace coppice::hdf5
