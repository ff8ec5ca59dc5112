#pragma once

#include "io/Source.h"
#include "io/layout/DatasetChoice.h"

/// What is said where a container has no reading, or more than one.
namespace coppice {

/// Lists what the container holds instead.
[[noreturn]] void refuseWithoutVectors(const Catalogue& catalogue, const std::string& selector);

/// Throws `AmbiguousInput` with the readings, and with the options that would make one reading of `arrays`.
[[noreturn]] void askForChoice(const Catalogue& catalogue, const std::string& selector, const Datasets& arrays,
                               std::span<const DatasetChoice> readings);

/// Throws if the reading is a table of integers, such as ids or shapes, beside what are more likely the vectors.
void refuseIntegersBesideVectors(const Catalogue& catalogue, const DatasetChoice& reading);

/// One for each layer, where `shape` says what choosing one gives.
[[nodiscard]] std::vector<Candidate> layerCandidates(const std::string& dataset, std::int64_t layers,
                                                     const std::string& shape);

}  // namespace coppice
