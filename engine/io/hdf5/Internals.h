#pragma once

#include <set>
#include <unordered_map>

#include "io/hdf5/Hdf5File.h"
#include "io/hdf5/Library.h"

namespace coppice {

struct Hdf5File::State {
  /// Numbers that lie in this file in one piece.
  struct PlainDataset {
    Shape shape;
    ElementType type;
    std::int64_t offset = 0;
  };

  explicit State(std::shared_ptr<const InputFile> file);

  std::shared_ptr<const InputFile> bytes;
  /// Its first bytes when it was opened. If they or its size change, it was rewritten and not merely touched.
  std::string start = bytes->text(0, 1 << 14);
  hdf5::Handle handle;
  /// Those that a listing has met, by path, so that they can be opened without the library. `hdf5::Lock` guards it.
  mutable std::unordered_map<std::string, PlainDataset> plainDatasets;
};

namespace hdf5 {

using Paths = std::set<std::filesystem::path>;

struct Listing {
  /// In the order met.
  std::vector<DatasetInfo> datasets;
  Paths otherFiles;
};

[[nodiscard]] Listing listDatasets(const Hdf5File::State& file, std::string_view firstPath, const Progress& progress);

[[nodiscard]] std::vector<std::string> referencedBy(const Hdf5File::State& file, const std::string& dataset,
                                                    const std::string& group);

/// Why the link `name` in `group` leads to nothing that opens. Call it straight after the failure.
[[nodiscard]] std::string faultOfLink(hid_t group, const std::string& name);

[[nodiscard]] std::unique_ptr<Array> openDataset(std::shared_ptr<const Hdf5File::State> file, const std::string& path);

/// The file that holds an object, which a link may have led away from the one that was opened.
[[nodiscard]] std::filesystem::path fileOf(hid_t object, const std::string& place);

/// Whether its numbers are one run of bytes in the file that holds it. This is much quicker than getting its creation
/// properties.
[[nodiscard]] bool liesInOnePiece(hid_t dataset);

/// Throws if a dataset needs a filter or another file that is missing or too short. The library would silently read
/// some of those as zeros, as it does when it runs out of descriptors. So keep the returned files open while reading.
[[nodiscard]] std::vector<Handle> checkStorage(hid_t dataset, const std::string& place);

/// Adds the files in which a dataset keeps its numbers, by external storage or as a virtual dataset.
void addFilesBehind(hid_t dataset, const std::string& place, Paths& files);

}  // namespace hdf5
}  // namespace coppice
