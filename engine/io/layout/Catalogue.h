#pragma once

#include <span>
#include <unordered_map>

#include "io/hdf5/Hdf5File.h"

namespace coppice {

/// What a dataset's name says that it is.
enum class Role : std::uint8_t { Vectors, Tokens, Names, Grid, Images, Mask, Lengths, Offsets, Coordinates, Ids };

[[nodiscard]] Role roleOf(const DatasetInfo& dataset);
[[nodiscard]] std::string lowerCase(std::string_view text);

/// The datasets of an HDF5 file, and which belong together.
class Catalogue {
public:
  /// Where several links lead to a group, the path that `selector` takes to it counts.
  Catalogue(const std::filesystem::path& path, std::string_view selector, const Progress& progress);

  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const Hdf5File& file() const { return file_; }
  [[nodiscard]] std::span<const DatasetInfo> datasets() const { return datasets_; }
  /// Those that could hold the vectors, having two or three axes.
  [[nodiscard]] const std::vector<const DatasetInfo*>& arrays() const { return arrays_; }
  /// Those that could each hold one vector.
  [[nodiscard]] const std::vector<const DatasetInfo*>& lists() const { return lists_; }

  /// The group's dataset in that role, or null.
  [[nodiscard]] const DatasetInfo* companion(std::string_view group, Role role) const;

private:
  void findArrays();

  std::string place_;
  Hdf5File file_;
  std::vector<DatasetInfo> datasets_;
  std::vector<const DatasetInfo*> arrays_;
  std::vector<const DatasetInfo*> lists_;
  std::unordered_multimap<std::string_view, const DatasetInfo*> companionsByGroup_;
};

}  // namespace coppice
