#pragma once

#include "pipeline/Export.h"
#include "pipeline/LinkSets.h"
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

/// Deals with what the linker says about sets, batch by batch.
class Screening {
public:
  Screening(const Source& source, const FileJob& job) : source_(source), job_(job) {}

  /// Takes the bad sets out of the batch, or fails on the first, and passes on the others' warnings.
  void screen(LinkedBatch& batch);
  /// Says how many warnings were held back.
  void finish() const;

private:
  const Source& source_;
  const FileJob& job_;
  std::int64_t warnings_ = 0;
};

/// Calls `replaySet` with each place in the batch, on all cores. A large set's replay holds a matrix, so those take
/// turns.
void replayEach(const LinkedBatch& batch, const std::function<void(std::size_t)>& replaySet);

/// Reads, links and writes one shard's sets in flat memory. If it throws, no output has been touched.
FileSummary linkFile(const Source& source, const FileJob& job, const Progress& progress = {});

}  // namespace coppice
