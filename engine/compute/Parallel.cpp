#include "compute/Parallel.h"

#include <pthread.h>
#include <sched.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <optional>
#include <thread>

#include "compute/ThreadTeam.h"

namespace coppice {
namespace {

/// oneTBB cannot serve in two places. ThreadSanitizer does not see how it synchronises. And a forked child has none of
/// its workers, but has the locks that they held.
#ifdef __SANITIZE_THREAD__
bool usesPlainThreads = true;
#else
bool usesPlainThreads = false;
#endif

[[maybe_unused]] const int forkHandler = pthread_atfork(nullptr, nullptr, [] { usesPlainThreads = true; });

std::atomic<int> processLimit = std::numeric_limits<int>::max();

int cores() {
  if (!usesPlainThreads) return tbb::info::default_concurrency();
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

}  // namespace

void forRuns(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& work) {
  if (count <= grain) return work(0, count);
  grain = std::max<std::int64_t>(grain, 1);
  if (usesPlainThreads)
    return withThreads(threadsAtHand(), [&] { ThreadTeam::current()->forRuns(count, grain, work); });
  // A context of its own: a failure elsewhere must not cut this loop short and leave its caller with half a result.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(
      tbb::blocked_range<std::int64_t>(0, count, grain), [&](const auto& run) { work(run.begin(), run.end()); },
      context);
}

int threadsAtHand() {
  if (!usesPlainThreads) return std::min<int>(tbb::this_task_arena::max_concurrency(), processLimit);
  return ThreadTeam::current() != nullptr ? ThreadTeam::current()->size() : threadsFor(0);
}

int threadsFor(int request) {
  const int most = std::min<int>(cores(), processLimit);
  return request > 0 ? std::min(request, most) : most;
}

void withThreads(int request, const std::function<void()>& work) {
  if (usesPlainThreads) {
    const ThreadTeam* team = ThreadTeam::current();
    if (team != nullptr && team->size() == request) return work();
    return ThreadTeam(threadsFor(request)).lead(work);
  }
  const int threads = threadsFor(request);
  if (threads == threadsAtHand()) return work();
  // Kept, since oneTBB frees an arena late. Each thread has its own, or it could find it full and have to wait.
  thread_local std::map<int, tbb::task_arena> arenas;
  arenas.try_emplace(threads, threads).first->second.execute(work);
}

void limitThreads(int request) {
  // oneTBB sets memory aside for as many threads as it is allowed, so it is never allowed more than there are cores.
  processLimit = request > 0 ? std::min(request, cores()) : cores();
  static std::optional<tbb::global_control> control;
  if (!usesPlainThreads) control.emplace(tbb::global_control::max_allowed_parallelism, processLimit.load());
}

}  // namespace coppice
