#pragma once

#include <span>
#include <vector>

#include "score/ScoreBackend.h"

namespace coppice {

/// All that the kernel needs to score one document at several stops. A stop is a cut, given as a number of merges.
///
/// A token's product with a cluster's sum is the sum of its products with the two halves. So only the rows are
/// multiplied, and each merge costs one addition. A cluster exists during a run of consecutive stops, and any run is
/// the union of two runs whose length is a power of 2. The kernel keeps a table with a maximum for each such run, so a
/// cluster is entered twice however many stops it lasts.
struct DocumentPlan {
  /// `vectors` is padded to a multiple of this.
  static constexpr std::int32_t rowsInStep = 4;

  struct Row {
    std::int32_t product;
    float scale;
  };

  /// Merge i adds two earlier products, and its own is product `multiplied + i`.
  struct Sum {
    std::int32_t left;
    std::int32_t right;
    float scale;
    /// Its two places in the table, `log2(length) * stops + first stop`; negative if it exists at no stop.
    std::int32_t firstEntry;
    std::int32_t secondEntry;
  };

  /// `stopMerges` is in rising order, without repeats.
  DocumentPlan(const Document& document, std::span<const std::int32_t> stopMerges, double lengthPower);

  std::int32_t stops;
  /// What is multiplied with the queries: the rows, a row of zeros where one is needed, and the sums that cancel.
  std::vector<float> vectors;
  std::int32_t multiplied = 0;
  /// The rows, those that stay unmerged longest first, and how many of them are still unmerged at each stop.
  std::vector<Row> rows;
  std::vector<std::int32_t> rowsAtStop;
  std::vector<Sum> sums;
};

}  // namespace coppice
