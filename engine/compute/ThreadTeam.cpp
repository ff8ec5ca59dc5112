#include "compute/ThreadTeam.h"

#include <algorithm>
#include <exception>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace coppice {
namespace {

thread_local ThreadTeam* currentTeam = nullptr;

/// Enough runs for each thread that they all finish at about the same time.
constexpr std::int64_t runsPerThread = 8;

}  // namespace

ThreadTeam* ThreadTeam::current() {
  return currentTeam;
}

void ThreadTeam::lead(const std::function<void()>& work) {
  struct Membership {
    ThreadTeam* earlier;
    ~Membership() { currentTeam = earlier; }
  };
  const Membership membership{std::exchange(currentTeam, this)};
  work();
}

bool ThreadTeam::takeIdleThread() {
  int idle = idle_;
  while (idle > 0 && !idle_.compare_exchange_weak(idle, idle - 1)) {
  }
  return idle > 0;
}

void ThreadTeam::forRuns(std::int64_t count, std::int64_t grain,
                         const std::function<void(std::int64_t, std::int64_t)>& work) {
  const std::int64_t length = std::max(grain, count / (runsPerThread * size_));
  std::atomic<std::int64_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto takeRuns = [&] {
    try {
      for (std::int64_t first = 0; !failed && (first = next.fetch_add(length)) < count;) {
        work(first, std::min(first + length, count));
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  std::vector<std::jthread> helpers;
  try {
    while ((std::ssize(helpers) + 1) * length < count && takeIdleThread()) {
      helpers.emplace_back([&] {
        lead(takeRuns);
        ++idle_;
      });
    }
  } catch (const std::system_error&) {
    // The system allows no more threads. Those that have started do the work.
    ++idle_;
  }
  takeRuns();
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace coppice
