#include "ward/cuda/CardLinking.h"

#include <algorithm>

#include "compute/cuda/CardMemory.h"
#include "compute/cuda/SideStreams.h"
#include "ward/Backend.h"
#include "ward/cuda/Schedule.h"
#include "ward/cuda/StoredTrees.h"
#include "ward/cuda/Workspace.h"

namespace coppice {
namespace {

using namespace cuda;

/// Whether the host has to read the set itself. Only a matrix that is flawed, or given under the wrong metric, is.
bool needsSecondLook(const SetReport& report, const SetView& set, Metric metric) {
  if (report.rows.nonFiniteRow >= 0 || set.rows != set.columns) return false;
  if (metric == Metric::Precomputed) return report.isUnlikeDistances || report.hasDiagonal;
  return !report.isUnlikeDistances && set.rows > 2 && report.rows.largest > 0;
}

/// `fetchSets` would take a second copy on the card, for which a large matrix may leave no room.
Findings inspectOnHost(SetView set, const Recipe& recipe, const CardCall& call) {
  const std::size_t bytes = ((set.rows - 1) * set.stride + set.columns) * bytesOf(set.scalar);
  std::vector<double> numbers(divideUp(static_cast<std::int64_t>(bytes), sizeof(double)));
  fetchBytes(numbers.data(), set.data, bytes, call);
  set.data = numbers.data();
  return inspect(set, recipe);
}

CardOutcome outcomeOf(const SetReport& report, const SetView& set, const Recipe& recipe, const CardCall& call) {
  Findings findings = needsSecondLook(report, set, recipe.metric) ? inspectOnHost(set, recipe, call)
                                                                  : findingsOf(report.rows, recipe.metric);
  if (findings.fault.empty())
    addFindings(findings, findingsOf(report.tree, report.rows, recipe.metric), report.topHeight);
  return {report.count, std::move(findings), report.route, report.hasZeroRow, report.hasUnitRows};
}

}  // namespace

std::vector<CardOutcome> linkOnCard(std::span<const SetView> sets, const Recipe& recipe, const CutRule& cut,
                                    CardForest forest, const CardCall& call, const Tuning& tuning,
                                    const AfterLabels& afterLabels) {
  if (sets.empty()) return {};
  const Schedule schedule(sets, recipe, tuning);
  const std::int64_t count = std::ssize(sets);
  const std::int64_t listedRows = afterLabels ? totalRows(sets) : 0;
  // One block for everything, because a small call spends much of its time in the caller's allocator.
  const auto carve = [&](Carver& memory) {
    if (afterLabels) {
      forest.rowsByLabel = memory.take<std::int32_t>(listedRows);
      forest.clusterEnds = memory.take<std::int32_t>(listedRows);
      forest.hasUnitRows = memory.take<bool>(count);
    }
    return std::tuple{memory.take<Member>(count), memory.take<SetReport>(count),
                      memory.take<std::byte>(static_cast<std::int64_t>(schedule.scratchBytes()))};
  };
  Carver measure;
  carve(measure);
  Carver memory(call.allocate(measure.bytes()));
  const auto [members, reports, scratch] = carve(memory);

  sendBytes(members, schedule.members().data(), count * sizeof(Member), call);
  const Batch all{.members = members, .metric = recipe.metric, .cut = cut, .forest = forest, .reports = reports};
  schedule.queue(all, scratch, streamOf(call), call.progress);
  // The reports come back on a stream of their own if what follows the labels takes longer than making one.
  SideStreams streams(streamOf(call), listedRows > tuning.rowsForSideStream ? 2 : 1);
  if (afterLabels) afterLabels(forest);
  std::vector<SetReport> fetched(count);
  // Fresh memory is slow to touch, so that is done while the card works.
  std::vector<CardOutcome> outcomes(count);
  fetchBytes(fetched.data(), reports, count * sizeof(SetReport), {streams.last()});
  for (std::int64_t i = 0; i < count; ++i) outcomes[i] = outcomeOf(fetched[i], sets[i], recipe, call);
  return outcomes;
}

std::vector<std::int32_t> cutOnCard(std::span<const SetView> sets, const Recipe& recipe, const CutRule& cut,
                                    const CardForest& forest, const CardCall& call) {
  if (sets.empty()) return {};
  const std::vector<Member> members = membersOf(sets, recipe);
  const std::int64_t count = std::ssize(members);
  const std::int32_t capacity = std::ranges::max(members, {}, &Member::leaves).leaves;
  const std::int64_t rows = capacity > leavesLabelledOnChip ? totalRows(sets) : 0;
  const Member* onCard = upload(members, call);
  auto* counts = allocate<std::int32_t>(count, call);
  labelStoredTrees(
      {.sets = count, .capacity = capacity, .members = onCard, .cut = cut, .forest = forest, .counts = counts},
      allocate<std::byte>(rows * labellingBytesPerRow, call), streamOf(call));
  std::vector<std::int32_t> fetched(count);
  fetchBytes(fetched.data(), counts, count * sizeof(std::int32_t), call);
  return fetched;
}

}  // namespace coppice
