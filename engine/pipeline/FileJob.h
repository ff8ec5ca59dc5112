#pragma once

#include "pipeline/Export.h"
#include "pipeline/Settings.h"

namespace coppice {

/// All that `link` and `pool` are asked to do with a source.
struct FileJob {
  std::vector<Output> outputs;
  Settings settings;
  Shard shard;
  /// Replays every tree in float64.
  bool verify = false;
  /// Hears whole sentences, on the calling thread.
  std::function<void(const std::string&)> warn = [](const std::string&) {};

  /// Trees of this source and recipe, to be used in place of linking, and the file that they were read from.
  const StoredResult* trees = nullptr;
  std::filesystem::path treesPath;
  /// What the run reads besides the source. No output may replace one of these.
  std::vector<Origin> otherInputs;
  /// Takes the place of `settings.cut`. It may be slow, so it is called once the outputs are known to be writable.
  std::function<CutRule()> chooseCut;
};

}  // namespace coppice
