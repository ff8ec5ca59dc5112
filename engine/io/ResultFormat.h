#pragma once

#include "io/ResultFile.h"
#include "io/hdf5/Hdf5File.h"
#include "io/hdf5/Hdf5Writer.h"

/// The attributes and datasets of the HDF5 files that Coppice writes, for all that write, read or merge them.
namespace coppice {

enum class Product : std::uint8_t { Trees, Pooled };

/// The size of a result, which need only be roughly right but for `dimensions`.
struct ResultSize {
  std::int64_t sets = 0;
  std::int64_t rows = 0;
  std::int64_t dimensions = 0;
};

struct StoredDataset {
  std::string name;
  Hdf5Writer::Type type;
  /// It has an entry for each row, not for each set.
  bool perRow = false;
  /// 0 for a plain list.
  std::int64_t columns = 0;
  /// It holds where each set starts and, last, where they end.
  bool isOffsets = false;
};

[[nodiscard]] std::vector<StoredDataset> datasetsOf(Product product, std::int64_t dimensions);

/// Creates the product's datasets, with the 0 that starts each list of offsets.
void createDatasets(Hdf5Writer& file, Product product, const ResultSize& size);
void writeProvenance(Hdf5Writer& file, Product product, const Provenance& provenance);

/// Nothing for a file that Coppice did not write.
[[nodiscard]] std::optional<Product> productOf(const Hdf5File& file);
[[nodiscard]] Provenance readProvenance(const Hdf5File& file, const std::string& place);

}  // namespace coppice
