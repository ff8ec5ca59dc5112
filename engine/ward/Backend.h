#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/Progress.h"
#include "core/SetView.h"
#include "tree/Cut.h"

namespace coppice {

struct Clustering {
  Linkage tree;
  /// A label for each leaf; empty when no cut was asked for.
  std::vector<std::int32_t> labels;
  std::int32_t count = 0;
};

/// A processor that builds Ward trees. It is used by one thread at a time.
class Backend {
public:
  virtual ~Backend() = default;

  /// "NVIDIA H100 80GB HBM3" or "CPU, 8 threads".
  [[nodiscard]] virtual std::string name() const = 0;

  /// Bytes of this processor's memory that one set of this shape needs, and bytes that can be had.
  [[nodiscard]] virtual double bytesNeeded(std::int32_t rows, std::int32_t columns, Metric metric) const = 0;
  [[nodiscard]] virtual double bytesAvailable() const = 0;

  /// Every set has passed inspection, fits in memory, has two rows or more and has lost its protected rows.
  /// A set's result depends on that set alone. Throws `Error` when the processor fails.
  [[nodiscard]] virtual std::vector<Clustering> link(std::span<const SetView> sets, Metric metric,
                                                     const std::optional<CutRule>& cut, const Progress& progress) = 0;
};

}  // namespace coppice
