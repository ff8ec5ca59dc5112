#pragma once

#include "pipeline/FileSummary.h"
#include "pipeline/Screening.h"

namespace coppice {

/// Reads, links and writes one shard's sets. If it throws, no output has been touched. Memory stays flat, but for a
/// budget, which holds every tree until it has found its height.
FileSummary linkFile(const Source& source, const FileJob& job, const Progress& progress = {});

}  // namespace coppice
