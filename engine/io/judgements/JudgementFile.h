#pragma once

#include <filesystem>
#include <vector>

#include "core/Judgement.h"

namespace coppice {

/// Reads a text file as `parseJudgements` does.
[[nodiscard]] std::vector<Judgement> readJudgements(const std::filesystem::path& path);

}  // namespace coppice
