#include "pool/cuda/CardPooling.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <tuple>

#include "pool/cuda/CardMeans.h"
#include "ward/cuda/CardMemory.h"
#include "ward/cuda/FetchSets.h"
#include "ward/cuda/Uploads.h"

namespace coppice {
namespace {

bool anyFault(std::span<const Findings> findings) {
  return std::ranges::any_of(findings, [](const Findings& set) { return !set.fault.empty(); });
}

CardPooled withoutMeans(std::vector<CardOutcome> outcomes) {
  CardPooled pooled;
  pooled.findings.reserve(outcomes.size());
  for (CardOutcome& outcome : outcomes) {
    pooled.findings.push_back(std::move(outcome.findings));
    pooled.offsets.push_back(pooled.offsets.back() + outcome.count);
  }
  return pooled;
}

/// A budget's height depends on all the trees, so they are cut in a second step.
CardPooled linkToBudget(std::span<const SetView> sets, const PoolJob& job, CardForest& forest, const CardCall& call) {
  forest.trees = cuda::allocate<double>(4 * totalMerges(sets, job.recipe), call);
  forest.rowsByLabel = cuda::allocate<std::int32_t>(totalRows(sets), call);
  forest.clusterEnds = cuda::allocate<std::int32_t>(totalRows(sets), call);
  CardPooled pooled = withoutMeans(linkOnCard(sets, job.recipe, job.cut, {forest.trees}, call));
  if (anyFault(pooled.findings)) return pooled;

  std::vector<SetView> heights;
  for (const double* tree = forest.trees; const SetView& set : sets) {
    heights.push_back(heightsIn(tree, std::max(set.leaves(job.recipe).rows - 1, 0)));
    tree += std::int64_t{4} * heights.back().rows;
  }
  FetchedSets fetched = fetchSets(heights, call);
  const CutRule cut{CutRule::Kind::Height, heightForBudget(*job.budget, fetched.storage, totalRows(sets))};
  const std::vector<std::int32_t> counts = cutOnCard(sets, job.recipe, cut, forest, call);
  std::inclusive_scan(counts.begin(), counts.end(), pooled.offsets.begin() + 1, std::plus(), std::int64_t{0});
  return pooled;
}

/// Where each set's means would start if no tie and no height left a set with fewer than it may have.
std::vector<std::int64_t> roomyOffsets(std::span<const SetView> sets, const PoolJob& job) {
  std::vector<std::int64_t> offsets{0};
  for (const SetView& set : sets) {
    const std::int32_t leaves = set.leaves(job.recipe).rows;
    const std::int32_t most =
        job.cut.kind == CutRule::Kind::Height ? leaves : std::min(job.cut.clustersFor(leaves), leaves);
    offsets.push_back(offsets.back() + set.rows - leaves + most);
  }
  return offsets;
}

}  // namespace

CardPooled poolCardSets(std::span<const SetView> sets, const PoolJob& job, std::int32_t* labels, const CardCall& call) {
  CardForest forest{.labels = labels};
  std::vector<std::int64_t> guess;
  void* guessedVectors = nullptr;
  // A count or a factor fixes the sizes unless heights tie. The means are queued on that guess, so that the card need
  // not stand idle while the host learns the sizes. Above the power 1 they would make the host wait as well.
  const auto guessMeans = [&](const CardForest& listed) {
    forest = listed;
    if (job.cut.kind == CutRule::Kind::Height || job.lengthPower > 1) return;
    guess = roomyOffsets(sets, job);
    guessedVectors = call.allocate(guess.back() * bytesPerVector(sets));
    std::ignore = cuda::takeMeans(sets, forest, guess, job.lengthPower, guessedVectors, call);
  };
  CardPooled pooled = job.budget ? linkToBudget(sets, job, forest, call)
                                 : withoutMeans(linkOnCard(sets, job.recipe, job.cut, forest, call, guessMeans));
  pooled.vectors = guessedVectors;
  if (anyFault(pooled.findings) || pooled.offsets == guess) return pooled;
  pooled.vectors = call.allocate(pooled.offsets.back() * bytesPerVector(sets));
  if (const auto set = cuda::takeMeans(sets, forest, pooled.offsets, job.lengthPower, pooled.vectors, call)) {
    pooled.findings[*set].fault = meanTooLarge(sets[0].scalar);
  }
  return pooled;
}

CardPooled poolThroughCard(int device, std::span<const SetView> sets, const PoolJob& job,
                           const std::function<void*(std::size_t)>& allocate, std::int32_t* labels,
                           const Progress& progress) {
  const std::size_t vectorBytes = bytesPerVector(sets);
  const std::vector<std::int64_t> firstRows = rowOffsets(sets);
  // Uploads finish in any order, so each set's means first go where there is sure to be room.
  const std::vector<std::int64_t> roomy = roomyOffsets(sets, job);
  auto* vectors = static_cast<std::byte*>(allocate(roomy.back() * vectorBytes));
  CardPooled pooled{vectors, std::vector<std::int64_t>(sets.size() + 1), std::vector<Findings>(sets.size())};

  forEachUpload(device, sets, job.recipe.metric, {}, progress, [&](const Upload& upload) {
    const SetIndex first = upload.first;
    const std::size_t labelBytes = (firstRows[first + std::ssize(upload.sets)] - firstRows[first]) * sizeof(*labels);
    auto* cardLabels = static_cast<std::int32_t*>(upload.call.allocate(labelBytes));
    const CardPooled part = poolCardSets(upload.sets, job, cardLabels, upload.call);
    std::ranges::copy(part.findings, pooled.findings.begin() + first);
    if (labelBytes == 0 || anyFault(part.findings)) return;

    std::memcpy(labels + firstRows[first], upload.download(cardLabels, labelBytes), labelBytes);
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
