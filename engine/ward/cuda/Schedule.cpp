#include "ward/cuda/Schedule.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "compute/cuda/SideStreams.h"

namespace coppice::cuda {
namespace {

/// The host waits for the card after queueing this many matrix entries, about a tenth of a second's work, so that a
/// long call can be cancelled.
constexpr double entriesBetweenWaits = 1e10;

/// Sets can share a group only if this is the same for them.
auto kindOf(const Member& member, Metric metric) {
  return std::tuple(member.set.scalar, metric == Metric::Precomputed ? 0 : member.set.columns);
}

}  // namespace

std::vector<Member> membersOf(std::span<const SetView> sets, const Recipe& recipe) {
  std::vector<Member> members;
  members.reserve(sets.size());
  std::int64_t rows = 0;
  std::int64_t merges = 0;
  for (const SetView& set : sets) {
    const std::int32_t leaves = std::max(set.rows - recipe.protect, 0);
    members.push_back({set, leaves, std::ssize(members), rows, merges});
    rows += set.rows;
    merges += std::max(leaves - 1, 0);
  }
  return members;
}

Schedule::Schedule(std::span<const SetView> sets, const Recipe& recipe, const Tuning& tuning)
    : tuning_(tuning), members_(membersOf(sets, recipe)) {
  const auto order = [&](const Member& member) { return std::tuple(kindOf(member, recipe.metric), -member.set.rows); };
  if (!std::ranges::is_sorted(members_, {}, order)) std::ranges::sort(members_, {}, order);
  for (std::int64_t first = 0; first < std::ssize(members_);) {
    const Group group = groupFrom(first, recipe.metric);
    const std::size_t bytes = group.scratchBytes(tuning);
    const bool isLarge = bytes > tuning.scratchBytes / tuning.streams;
    (isLarge ? large_ : groups_).push_back(group);
    std::size_t& most = isLarge ? largeBytes_ : groupBytes_;
    most = std::max(most, bytes);
    first += std::ssize(group.members);
  }
}

Group Schedule::groupFrom(std::int64_t first, Metric metric) const {
  const std::span rest = std::span(members_).subspan(first);
  const Group alone{metric, rest.first(1), first};
  if (alone.isMatrixFree(tuning_)) return alone;
  const std::size_t most = std::min(tuning_.scratchBytes / tuning_.streams / alone.scratchBytes(tuning_), rest.size());
  std::size_t size = 1;
  // Every set gets the room of the largest, which costs time only once the group fills the card.
  const auto belongs = [&](const Member& next) {
    const bool isAlike = 4 * next.leaves >= 3 * rest.front().leaves || std::cmp_less(size, tuning_.setsToFillCard);
    return isAlike && kindOf(next, metric) == kindOf(rest.front(), metric);
  };
  while (size < most && belongs(rest[size])) ++size;
  return {metric, rest.first(size), first};
}

std::size_t Schedule::streams() const {
  return std::clamp<std::size_t>(groups_.size(), 1, tuning_.streams);
}

std::size_t Schedule::scratchBytes() const {
  return std::max(largeBytes_, groupBytes_ * streams());
}

void Schedule::queue(const Batch& all, std::byte* scratch, cudaStream_t stream, const Progress& progress) const {
  const auto total = static_cast<double>(members_.size());
  double done = 0;
  double unwaited = 0;
  const auto link = [&](const Group& group, std::byte* memory, cudaStream_t on) {
    if (unwaited > entriesBetweenWaits) {
      check(cudaStreamSynchronize(on), "link the sets");
      unwaited = 0;
    }
    progress.report(done / total);
    group.link(all, memory, tuning_, on,
               {progress.stop, [&](double share) { progress.report((done + share) / total); }});
    const double leaves = group.members.front().leaves;
    done += static_cast<double>(group.members.size());
    unwaited += static_cast<double>(group.members.size()) * leaves * leaves;
  };

  for (const Group& group : large_) link(group, scratch, stream);
  SideStreams sides(stream, streams());
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    link(groups_[i], scratch + i % streams() * groupBytes_, sides[i % streams()]);
  }
}

}  // namespace coppice::cuda
