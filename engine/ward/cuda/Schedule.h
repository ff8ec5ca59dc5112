#pragma once

#include <vector>

#include "ward/cuda/Group.h"

namespace coppice::cuda {

/// The sets in their order, each with its place in the results.
[[nodiscard]] std::vector<Member> membersOf(std::span<const SetView> sets, const Recipe& recipe);

/// Divides the sets of one call into groups that keep to the scratch memory, and runs them on several streams.
class Schedule {
public:
  Schedule(std::span<const SetView> sets, const Recipe& recipe, const Tuning& tuning);
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;

  /// In the order in which `queue` expects them on the card.
  [[nodiscard]] std::span<const Member> members() const { return members_; }
  [[nodiscard]] std::size_t scratchBytes() const;

  /// Afterwards, also when it throws, all the work is ordered on `stream`.
  void queue(const Batch& all, std::byte* scratch, cudaStream_t stream, const Progress& progress) const;

private:
  [[nodiscard]] Group groupFrom(std::int64_t first, Metric metric) const;
  [[nodiscard]] std::size_t streams() const;

  const Tuning& tuning_;
  std::vector<Member> members_;
  /// Single sets that need more than one stream's share of the memory, and the most that one of them needs.
  std::vector<Group> large_;
  std::size_t largeBytes_ = 0;
  std::vector<Group> groups_;
  std::size_t groupBytes_ = 0;
};

}  // namespace coppice::cuda
