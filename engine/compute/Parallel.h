#pragma once

#include <cstdint>
#include <functional>

namespace coppice {

/// Calls `work(first, last)` on runs that cover 0..count, using the threads of the caller's arena. Up to `grain` items
/// are one run, on the calling thread.
void forRuns(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& work);

/// Calls `work(i)` for each i in 0..count in the same way. It allocates nothing for `grain` items or fewer.
template <typename Work>
void forEach(std::int64_t count, std::int64_t grain, const Work& work) {
  const auto run = [&work](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) work(i);
  };
  count <= grain ? run(0, count) : forRuns(count, grain, run);
}

/// The number of threads in the caller's arena.
[[nodiscard]] int threadsAtHand();

/// The threads that a request gets: 0 asks for every core, and there are never more threads than cores.
[[nodiscard]] int threadsFor(int request);

/// Runs `work` in an arena of `threadsFor(request)` threads.
void withThreads(int request, const std::function<void()>& work);

}  // namespace coppice
