#pragma once

#include <cstdint>
#include <functional>

/// Every parallel loop goes through here, so that all keep to the user's thread count, work in a forked child and can
/// be checked by ThreadSanitizer.
namespace coppice {

/// Calls `work(first, last)` on runs that cover 0..count, using the threads at hand. Up to `grain` items are one run,
/// on the calling thread. If `work` throws, runs that have not begun are dropped and the caller gets the exception.
void forRuns(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& work);

/// Calls `work(i)` for each i in 0..count in the same way. It allocates nothing for `grain` items or fewer.
template <typename Work>
void forEach(std::int64_t count, std::int64_t grain, const Work& work) {
  const auto run = [&work](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) work(i);
  };
  count <= grain ? run(0, count) : forRuns(count, grain, run);
}

/// The number of threads that the caller's loops may use.
[[nodiscard]] int threadsAtHand();

/// The threads that a request gets: 0 asks for every core, and there are never more threads than cores.
[[nodiscard]] int threadsFor(int request);

/// Runs `work` on the calling thread, and gives its loops `threadsFor(request)` threads.
void withThreads(int request, const std::function<void()>& work);

/// Holds every loop of the process to this many threads; 0 lifts the limit. A program calls it for `--threads`, before
/// it starts any work. The library does not, since the process is not its own.
void limitThreads(int request);

}  // namespace coppice
