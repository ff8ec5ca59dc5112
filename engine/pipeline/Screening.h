#pragma once

#include "pipeline/FileJob.h"
#include "pipeline/LinkSets.h"

namespace coppice {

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

/// Warns that a bad set is left out if the job allows that, and otherwise fails.
void leaveOut(const Source& source, SetIndex set, std::string_view cause, const FileJob& job);

/// Replays the batch's trees in float64, and throws `VerifyFailed` if one is not Ward's.
void verifyTrees(const Source& source, const LinkedBatch& batch, const Recipe& recipe, const std::stop_token& stop);

/// `linkSets` by the job's settings. `deliver` gets only good sets, verified if the job says so.
EngineStatus linkScreened(const Source& source, std::vector<SetIndex> sets, const FileJob& job,
                          const std::optional<CutRule>& cut, const std::function<void(LinkedBatch&)>& deliver,
                          const Progress& progress);

}  // namespace coppice
