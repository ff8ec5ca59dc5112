#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace coppice {

/// Parallel loops on threads that start with a loop and end with it. Nothing outlives a loop, so a fork cannot leave
/// anything half done. Loops inside loops take up the threads that the outer ones leave idle.
class ThreadTeam {
public:
  explicit ThreadTeam(int size) : size_(size), idle_(size - 1) {}

  /// The team that the calling thread works for, or null.
  [[nodiscard]] static ThreadTeam* current();

  [[nodiscard]] int size() const { return size_; }

  /// Runs `work` on the calling thread, which meanwhile works for this team.
  void lead(const std::function<void()>& work);

  /// As `coppice::forRuns`, for a `grain` of 1 or more.
  void forRuns(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& work);

private:
  [[nodiscard]] bool takeIdleThread();

  int size_;
  std::atomic<int> idle_;
};

}  // namespace coppice
