#pragma once

#include <set>

#include "io/InputFile.h"
#include "io/hdf5/Hdf5File.h"
#include "io/hdf5/Library.h"

namespace coppice {

struct Hdf5File::State {
  explicit State(const std::filesystem::path& path);

  InputFile bytes;
  /// Its first bytes when it was opened. They and its size tell a file that was rewritten from one that was touched.
  std::string start = bytes.text(0, 1 << 16);
  hdf5::Handle handle;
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

/// Whether its numbers are one run of bytes in the file that holds it. This is much quicker to ask than how it was
/// made.
[[nodiscard]] bool liesInOnePiece(hid_t dataset);

/// Throws if a dataset needs a filter or another file that is missing or too short, some of which the library would
/// read as zeros. It does so too when out of descriptors, so keep the files that this returns open while reading.
[[nodiscard]] std::vector<Handle> checkStorage(hid_t dataset, const std::string& place);

/// Adds the files in which a dataset keeps its numbers, by external storage or as a virtual dataset.
void addFilesBehind(hid_t dataset, const std::string& place, Paths& files);

}  // namespace hdf5
}  // namespace coppice
