#pragma once

#include "pipeline/Export.h"
#include "pipeline/LinkSets.h"

namespace coppice {

/// All that `link` and `pool` are asked to do with a source.
struct FileJob {
  std::vector<Output> outputs;
  Recipe recipe;
  CutRule cut;
  EngineOptions engine;
  Shard shard;
  /// Leaves bad sets out with a warning. Otherwise the first is an error.
  bool skipBad = false;
  /// Replays every tree in float64.
  bool verify = false;
  /// Hears whole sentences, on the calling thread.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

struct FileSummary {
  /// Of the sets that were written.
  std::int64_t sets = 0;
  std::int64_t rows = 0;
  std::int64_t clusters = 0;
  std::int64_t skipped = 0;
  EngineStatus engine;
};

/// A tree that the replay rejected.
class VerifyFailed : public Error {
public:
  using Error::Error;
};

/// A corpus can give the same warning for every set.
inline constexpr std::int64_t mostWarnings = 10;

/// A sentence that names the set and what is wrong with it.
[[nodiscard]] std::string faultOf(const Source& source, SetIndex set, std::string_view cause);

/// Takes the bad sets out of the batch, or fails on the first.
void dropBadSets(const Source& source, LinkedBatch& batch, const FileJob& job);

/// Calls `replaySet` with each place in the batch, on all cores. A large set's replay holds a matrix, so those take
/// turns.
void replayEach(const LinkedBatch& batch, const std::function<void(std::size_t)>& replaySet);

/// Reads, links and writes one shard's sets in flat memory. If it throws, no output has been touched.
FileSummary linkFile(const Source& source, const FileJob& job, const Progress& progress = {});

}  // namespace coppice
