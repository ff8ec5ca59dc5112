#pragma once

#include "pipeline/FileSummary.h"
#include "pipeline/Screening.h"

namespace coppice {

/// Reads, links and writes one shard's sets. If it throws, no output has been touched. Memory does not grow with
/// the file, except under a budget, which needs every tree to find its height.
FileSummary linkFile(const Source& source, const FileJob& job, const Progress& progress = {});

}  // namespace coppice
