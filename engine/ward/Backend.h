#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ward/Findings.h"
#include "ward/Linker.h"

namespace coppice {

/// Something that builds Ward trees. It is used by one thread at a time.
class Backend {
public:
  virtual ~Backend() = default;

  /// "NVIDIA H100 80GB HBM3" or "CPU, 8 threads".
  [[nodiscard]] virtual std::string name() const = 0;

  /// Bytes of this back end's memory that one set of this shape needs, and bytes that can be had.
  [[nodiscard]] virtual double bytesNeeded(std::int32_t rows, std::int32_t columns, Metric metric) const = 0;
  [[nodiscard]] virtual double bytesAvailable() const = 0;

  /// Every set is within the limits and fits in memory. A set's result depends on that set alone. Throws `Error` when
  /// the back end fails.
  [[nodiscard]] virtual std::vector<LinkedSet> checkAndLink(std::span<const SetView> sets, const Recipe& recipe,
                                                            const std::optional<CutRule>& cut,
                                                            const Progress& progress) = 0;
};

}  // namespace coppice
