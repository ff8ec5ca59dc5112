#include "app/jobs/JobRunner.h"

#include <atomic>
#include <new>

namespace coppice {

Job::Job(JobRunner& runner, Lane lane, std::uint64_t number, std::stop_token stop)
    : runner_(runner), lane_(lane), number_(number) {
  progress_.stop = std::move(stop);
  // Engines report far more often than a bar can move.
  progress_.listener = [this, shown = std::make_shared<std::atomic<int>>(-1)](double share) {
    const auto step = static_cast<int>(share * 200);
    if (shown->exchange(step) == step) return;
    deliver([&runner = runner_, lane = lane_, share] {
      runner.open_.at(lane).share = share;
      emit runner.activityChanged();
    });
  };
}

void Job::deliver(std::function<void()> result) const {
  const std::scoped_lock lock(runner_.mutex_);
  runner_.results_.push_back({lane_, number_, std::move(result)});
  emit runner_.resultWaiting(JobRunner::QPrivateSignal());
}

void Job::giveWay() const {
  while (!progress_.stop.stop_requested() && runner_.runNext(lane_)) {
  }
  progress_.throwIfCancelled();
}

JobRunner::JobRunner() {
  connect(this, &JobRunner::resultWaiting, this, &JobRunner::takeResult, Qt::QueuedConnection);
  worker_ = std::jthread([this](const std::stop_token& quit) { serve(quit); });
}

JobRunner::~JobRunner() {
  for (auto& [lane, job] : open_) job.stop.request_stop();
}

void JobRunner::start(Lane lane, const QString& title, Work work) {
  if (isBusy(lane)) open_.at(lane).stop.request_stop();
  const Open& job = open_[lane] = {++lastNumber_, std::stop_source(), title};
  {
    const std::scoped_lock lock(mutex_);
    waiting_[lane] = {job.number, job.stop.get_token(), std::move(work)};
  }
  arrival_.notify_one();
  emit activityChanged();
}

void JobRunner::cancel(Lane lane) {
  if (!isBusy(lane)) return;
  overtake(lane);
  emit cancelled(lane);
}

void JobRunner::overtake(Lane lane) {
  if (!isBusy(lane)) return;
  open_.extract(lane).mapped().stop.request_stop();
  emit activityChanged();
}

std::optional<JobRunner::Activity> JobRunner::activity() const {
  for (const auto& [lane, job] : open_) {
    if (!job.title.isEmpty()) return Activity{lane, job.title, job.share};
  }
  return std::nullopt;
}

void JobRunner::serve(const std::stop_token& quit) {
  while (true) {
    {
      std::unique_lock lock(mutex_);
      if (!arrival_.wait(lock, quit, [this] { return !waiting_.empty(); })) return;
    }
    runNext(std::nullopt);
  }
}

bool JobRunner::runNext(std::optional<Lane> limit) {
  std::unique_lock lock(mutex_);
  if (waiting_.empty() || (limit && waiting_.begin()->first >= *limit)) return false;
  const auto next = waiting_.extract(waiting_.begin());
  lock.unlock();

  const Job job(*this, next.key(), next.mapped().number, next.mapped().stop);
  std::optional<QString> failure;
  try {
    job.progress().throwIfCancelled();
    next.mapped().work(job);
  } catch (const Cancelled&) {
    failure.reset();
  } catch (const std::bad_alloc&) {
    failure = tr("There is not enough memory.");
  } catch (const std::exception& error) {
    failure = QString::fromUtf8(error.what());
  }
  job.deliver([this, lane = next.key(), failure] { end(lane, failure); });
  return true;
}

void JobRunner::takeResult() {
  std::unique_lock lock(mutex_);
  const Result result = std::move(results_.front());
  results_.pop_front();
  lock.unlock();
  if (isBusy(result.lane) && open_.at(result.lane).number == result.number) result.apply();
}

void JobRunner::end(Lane lane, const std::optional<QString>& failure) {
  open_.erase(lane);
  if (failure) emit failed(lane, *failure);
  emit activityChanged();
}

}  // namespace coppice
