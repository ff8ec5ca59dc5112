#pragma once

#include <cstdint>
#include <filesystem>

namespace coppice {

enum class OutputFormat : std::uint8_t { TreesHdf5, TreesCsv, LabelsCsv, PooledHdf5, PooledNpy, TreesNewick };

struct Output {
  OutputFormat format = OutputFormat::TreesHdf5;
  std::filesystem::path path;
  bool isShard = false;

  [[nodiscard]] bool isPooled() const {
    return format == OutputFormat::PooledHdf5 || format == OutputFormat::PooledNpy;
  }
};

}  // namespace coppice
