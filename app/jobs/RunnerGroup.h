#pragma once

#include <vector>

#include "jobs/JobRunner.h"

namespace coppice {

/// Several runners as the user sees them: one progress bar and one Cancel.
class RunnerGroup : public QObject {
  Q_OBJECT

public:
  /// The runner leaves the group when it is destroyed.
  void add(JobRunner& runner);

  [[nodiscard]] bool isIdle() const;
  /// The most urgent job that has a title.
  [[nodiscard]] std::optional<JobRunner::Activity> activity() const;
  /// Stops that job.
  void cancel();

signals:
  void activityChanged();
  void failed(const QString& message);

private:
  /// Null if no job has a title.
  [[nodiscard]] JobRunner* mostUrgent() const;

  std::vector<JobRunner*> runners_;
};

}  // namespace coppice
