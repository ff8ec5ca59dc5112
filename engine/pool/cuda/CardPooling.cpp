#include "pool/cuda/CardPooling.h"

#include <algorithm>
#include <cstring>

#include "compute/cuda/CardMemory.h"
#include "pool/Sizes.h"
#include "pool/cuda/CardMeans.h"
#include "ward/cuda/Uploads.h"

namespace coppice {
namespace {

using cuda::CardMeans;

bool anyFault(std::span<const Findings> findings) {
  return std::ranges::any_of(findings, [](const Findings& set) { return !set.fault.empty(); });
}

CardPooled roomFor(std::span<const SetView> sets) {
  return {{nullptr, std::vector<std::int64_t>(sets.size() + 1)}, std::vector<Findings>(sets.size())};
}

void addOutcomes(CardPooled& pooled, std::span<const SetView> sets, std::vector<CardOutcome> outcomes, const Plan& plan,
                 double* powers) {
  for (std::size_t i = 0; i < sets.size(); ++i) {
    CardOutcome& outcome = outcomes[i];
    const std::int32_t kept = std::min(sets[i].rows, plan.recipe.protect);
    warnOfTies(plan.cut, sets[i].rows - kept, outcome.count - kept, outcome.findings.warnings);
    pooled.findings[i] = std::move(outcome.findings);
    pooled.offsets[i + 1] = pooled.offsets[i] + outcome.count;
    pooled.hasZeroRow |= outcome.hasZeroRow;
    if (powers != nullptr) powers[i] = plan.pooling.powerFor(plan.pooling.formFor(sets[i].scalar), outcome.hasUnitRows);
  }
}

void addMeans(CardPooled& pooled, const CardMeans& means, std::span<const SetView> sets, const Plan& plan,
              const CardCall& call) {
  pooled.vectors = means.vectors();
  if (const auto misfit = means.firstMisfit(call)) {
    pooled.findings[misfit->first].fault = causeOf(misfit->second, plan.pooling.formFor(sets[0].scalar));
  }
}

/// Where each set's means would start if no tie and no height left a set with fewer than it may have.
std::vector<std::int64_t> roomyOffsets(std::span<const SetView> sets, const Plan& plan) {
  std::vector<std::int64_t> offsets{0};
  for (const SetView& set : sets) {
    const std::int32_t leaves = set.leaves(plan.recipe).rows;
    const std::int32_t most =
        plan.cut.kind == CutRule::Kind::Height ? leaves : std::min(plan.cut.clustersFor(leaves), leaves);
    offsets.push_back(offsets.back() + set.rows - leaves + most);
  }
  return offsets;
}

}  // namespace

CardPooled poolCardSets(std::span<const SetView> sets, const Plan& plan, const PoolOutputs& outputs,
                        const CardCall& call, const cuda::Tuning& tuning) {
  CardForest forest{.labels = outputs.labels};
  std::optional<CardMeans> means;
  CardPooled pooled;
  // A count or a factor fixes the sizes but for ties. The means are then queued at once, so that the card need not
  // stand idle while the host learns the sizes.
  const auto queueMeans = [&](const CardForest& listed) {
    forest = listed;
    pooled = roomFor(sets);
    if (plan.cut.kind != CutRule::Kind::Height)
      means.emplace(sets, forest, roomyOffsets(sets, plan), plan.pooling, call);
  };
  addOutcomes(pooled, sets, linkOnCard(sets, plan.recipe, plan.cut, forest, call, tuning, queueMeans), plan,
              outputs.powers);
  if (anyFault(pooled.findings)) return pooled;
  if (!means) means.emplace(sets, forest, pooled.offsets, plan.pooling, call);
  addMeans(pooled, *means, sets, plan, call);
  return pooled;
}

CardPooled poolCardTrees(std::span<const SetView> sets, const CardTrees& trees, const Plan& plan,
                         const PoolOutputs& outputs, const CardCall& call) {
  CardForest forest = trees.forest;
  forest.labels = outputs.labels;
  forest.rowsByLabel = cuda::allocate<std::int32_t>(totalRows(sets), call);
  forest.clusterEnds = cuda::allocate<std::int32_t>(totalRows(sets), call);
  std::vector<CardOutcome> outcomes;
  for (const std::int32_t count : cutOnCard(sets, plan.recipe, plan.cut, forest, call)) {
    outcomes.push_back({.count = count, .hasUnitRows = trees.outcomes[outcomes.size()].hasUnitRows});
  }
  CardPooled pooled = roomFor(sets);
  addOutcomes(pooled, sets, std::move(outcomes), plan, outputs.powers);
  addMeans(pooled, CardMeans(sets, forest, pooled.offsets, plan.pooling, call), sets, plan, call);
  return pooled;
}

CardPooled poolThroughCard(int device, std::span<const SetView> sets, const Plan& plan, const PoolOutputs& outputs,
                           const Progress& progress) {
  const std::size_t vectorBytes =
      sets.empty() ? 0 : writtenBytes(plan.pooling.formFor(sets[0].scalar), sets[0].columns);
  const std::vector<std::int64_t> firstRows = rowOffsets(sets);
  // Uploads finish in any order, so each set's means first go where there is sure to be room.
  const std::vector<std::int64_t> roomy = roomyOffsets(sets, plan);
  auto* vectors = static_cast<std::byte*>(outputs.allocate(roomy.back() * vectorBytes));
  CardPooled pooled = roomFor(sets);
  pooled.vectors = vectors;

  forEachUpload(device, sets, plan.recipe.metric, {}, progress, [&](const Upload& upload) {
    const SetIndex first = upload.first;
    const std::int64_t rows = totalRows(upload.sets);
    const PoolOutputs onCard{.labels = cuda::allocate<std::int32_t>(rows, upload.call),
                             .powers = outputs.powers != nullptr ? outputs.powers + first : nullptr};
    const CardPooled part = poolCardSets(upload.sets, plan, onCard, upload.call, upload.tuning);
    std::ranges::copy(part.findings, pooled.findings.begin() + first);
    if (rows == 0 || anyFault(part.findings)) return;

    if (const std::size_t bytes = rows * sizeof(*onCard.labels); outputs.labels != nullptr) {
      std::memcpy(outputs.labels + firstRows[first], upload.download(onCard.labels, bytes), bytes);
    }
    const std::byte* means = upload.download(part.vectors, part.offsets.back() * vectorBytes);
    for (SetIndex i = 0; i < std::ssize(upload.sets); ++i) {
      const std::int64_t count = pooled.offsets[first + i + 1] = part.offsets[i + 1] - part.offsets[i];
      std::memcpy(vectors + roomy[first + i] * vectorBytes, means + part.offsets[i] * vectorBytes, count * vectorBytes);
    }
  });

  for (std::size_t set = 0; set < sets.size(); ++set) {
    const std::int64_t start = pooled.offsets[set];
    const std::size_t bytes = pooled.offsets[set + 1] * vectorBytes;
    if (start != roomy[set]) std::memmove(vectors + start * vectorBytes, vectors + roomy[set] * vectorBytes, bytes);
    pooled.offsets[set + 1] += start;
  }
  return pooled;
}

}  // namespace coppice
