#include "jobs/RunnerGroup.h"

#include <algorithm>

namespace coppice {

void RunnerGroup::add(JobRunner& runner) {
  runners_.push_back(&runner);
  connect(&runner, &QObject::destroyed, this, [this, gone = &runner] { std::erase(runners_, gone); });
  connect(&runner, &JobRunner::activityChanged, this, &RunnerGroup::activityChanged);
  connect(&runner, &JobRunner::failed, this, [this](JobKind, const QString& message) { emit failed(message); });
}

bool RunnerGroup::isIdle() const {
  return std::ranges::all_of(runners_, &JobRunner::isIdle);
}

JobRunner* RunnerGroup::mostUrgent() const {
  JobRunner* found = nullptr;
  for (JobRunner* runner : runners_) {
    const auto job = runner->activity();
    if (job && (found == nullptr || job->kind < found->activity()->kind)) found = runner;
  }
  return found;
}

std::optional<JobRunner::Activity> RunnerGroup::activity() const {
  const JobRunner* runner = mostUrgent();
  return runner == nullptr ? std::nullopt : runner->activity();
}

void RunnerGroup::cancel() {
  if (JobRunner* runner = mostUrgent()) runner->cancel(runner->activity()->kind);
}

}  // namespace coppice
