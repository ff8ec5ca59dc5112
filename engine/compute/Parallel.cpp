#include "compute/Parallel.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace coppice {

void forRuns(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& work) {
  if (count <= grain) return work(0, count);
  // A context of its own: a failure elsewhere must not cut this loop short and leave its caller with half a result.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(
      tbb::blocked_range<std::int64_t>(0, count, std::max<std::int64_t>(grain, 1)),
      [&](const auto& run) { work(run.begin(), run.end()); }, context);
}

int threadsAtHand() {
  return tbb::this_task_arena::max_concurrency();
}

int threadsFor(int request) {
  const int cores = tbb::info::default_concurrency();
  return request > 0 ? std::min(request, cores) : cores;
}

void withThreads(int request, const std::function<void()>& work) {
  tbb::task_arena(threadsFor(request)).execute(work);
}

}  // namespace coppice
