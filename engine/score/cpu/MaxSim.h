#pragma once

#include <memory>

#include "score/cpu/DocumentPlan.h"

namespace coppice {

/// Queries laid out for the processor's vector registers, and the kernel that scores a document against them.
class MaxSim {
public:
  /// Takes the queries from `first` up to `last`.
  MaxSim(const Queries& queries, std::int32_t first, std::int32_t last);
  ~MaxSim();

  /// `[1 + stops][queries]`: the unpooled scores, then those at each stop. A score's bits do not depend on the other
  /// queries or stops. Any number of threads may call it at once. Throws `Cancelled`.
  [[nodiscard]] std::vector<float> score(const DocumentPlan& plan, const Progress& progress) const;

  struct Panels;

private:
  std::unique_ptr<Panels> panels_;
};

}  // namespace coppice
