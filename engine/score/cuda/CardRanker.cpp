#include "score/cuda/CardRanker.h"

#include <algorithm>

#include "compute/cuda/CardMemory.h"
#include "score/cuda/CardQueries.h"
#include "score/cuda/Chunks.h"
#include "score/cuda/Passes.h"

namespace coppice {
namespace {

using namespace cuda;
using namespace cuda::scoring;

BestKeys startKeys(const ScoreTask& task, const CardCall& call) {
  const Queries& queries = task.search.queries;
  const Shortlists* shortlists = task.shortlists;
  return {queries.size(),
          depthOf(task),
          upload(task.search.documents.places(), call),
          queries.ownSets.empty() ? nullptr : upload(queries.ownSets, call),
          shortlists != nullptr ? upload(shortlists->starts, call) : nullptr,
          shortlists != nullptr ? upload(shortlists->queries, call) : nullptr,
          allocateZeros<std::uint64_t>(task.levels() * queries.size() * depthOf(task), call)};
}

CardCodebook uploadCodebook(const PlaidCodebook& codebook, std::int32_t columns, const CardCall& call) {
  const auto count = static_cast<std::int32_t>(std::ssize(codebook.centroids) / columns);
  const CardCodebook onCard{
      {upload(codebook.centroids, call), Scalar::Float32, count, columns},
      {allocate<Panel>(divideUp(count, sheetRows) * panelsFor(columns), call), panelsFor(columns)}};
  packCentroids(onCard, streamOf(call));
  return onCard;
}

class Ranker final : public CardRanker {
public:
  Ranker(const ScoreTask& task, const CardCall& call, const ScoreTuning& tuning)
      : task_(task),
        tuning_(tuning),
        best_(startKeys(task, call)),
        cuts_(upload(task.cuts, call), task.cuts.size()),
        vectors_(allocateZeros<unsigned long long>(1 + std::ssize(task.cuts), call)),
        firstBad_(upload(std::array{~0ULL}, call)),
        rotation_(uploadRotation(task.pooling.rotation, call)),
        queries_(task, rotation_, call),
        passes_(
            passesOf(task, rotation_, queries_.against(Form::Float32).panels == 2 && !task.pooling.rotation, tuning)),
        needs_{.queries = queries_.against(Form::Float32)} {
    for (const TaskPass& served : passes_) {
      const Pass& pass = served.pass;
      needs_.mostLevels = std::max(needs_.mostLevels, pass.cuts + 1);
      needs_.multipliesFloatClusters |= pass.encoding == Encoding::Floats && pass.cuts > 0 && !pass.walksTrees;
      needs_.walksTrees |= pass.walksTrees;
      needs_.hasCodes |= pass.encoding != Encoding::Floats;
      needs_.hasPlaid |= pass.encoding == Encoding::Plaid;
    }
    for (std::size_t i = 0; needs_.hasPlaid && i < task.plaid->codebooks.size(); ++i) {
      codebooks_.push_back(uploadCodebook(task.plaid->codebooks[i], task.search.queries.columns, call));
    }
  }

  void add(std::span<const CardDocument> documents, const CardCall& call) override {
    const Chunks chunks(documents, needs_, tuning_);
    void* memory = call.allocate(chunks.bytes());
    for (const Chunks::Extent& extent : chunks.extents()) {
      Chunk chunk = chunks.open(extent, memory, call);
      chunk.firstBad = firstBad_;
      surveyDocuments(chunk, cuts_, {task_.pooling, Form::Float32, {}}, vectors_, streamOf(call));
      for (const TaskPass& served : passes_) {
        // Work that is queued cannot be cancelled, so the host stays near the card.
        if (unwaitedTerms_ > tuning_.termsBetweenWaits) {
          check(cudaStreamSynchronize(streamOf(call)), "score the documents");
          unwaitedTerms_ = 0;
        }
        call.progress.report(static_cast<double>(extent.first) / static_cast<double>(documents.size()));
        unwaitedTerms_ += chunks.termsOf(extent);
        sendBytes(chunk.runs, extent.runs.data(), extent.runs.size() * sizeof(Run), call);
        score(chunk, served, streamOf(call));
      }
    }
  }

  std::vector<std::int64_t> fetch(std::uint64_t* keys, const CardCall& call) const override {
    if (const auto bad = static_cast<SetIndex>(cuda::fetch(firstBad_, streamOf(call))); bad >= 0) {
      const auto misfit = static_cast<Misfit>(bad & 0xff);
      if (misfit == Misfit::None) throw BadDocument(bad >> 8);
      throw BadDocument(bad >> 8, causeOf(misfit, Form::Int8));
    }
    std::vector<std::int64_t> vectors(1 + cuts_.size());
    fetchBytes(vectors.data(), vectors_, vectors.size() * sizeof(std::int64_t), call);
    fetchBytes(keys, best_.keys, task_.levels() * best_.queries * best_.depth * sizeof(std::uint64_t), call);
    return vectors;
  }

private:
  void score(const Chunk& chunk, const TaskPass& served, cudaStream_t stream) const {
    const Pass& pass = served.pass;
    if (pass.walksTrees) {
      planWalks(chunk, pass, stream);
    } else {
      planSteps(chunk, pass, stream);
      packDocuments(chunk, pass, stream);
    }
    const bool isPlaid = pass.encoding == Encoding::Plaid;
    if (isPlaid) findCentroids(chunk, codebooks_[served.codebook], stream);
    for (const TaskPass::Use& use : served.uses) {
      if (isPlaid) {
        const PlaidBuckets& buckets = task_.plaid->codebooks[served.codebook].bucketsFor(use.form);
        packDecoded(chunk, pass, codebooks_[served.codebook], buckets, stream);
      }
      // A search sees the same in all kinds of floats.
      if (!isFloat(use.form) || &use == &served.uses.front())
        fillScores(chunk, pass, queries_.against(use.form), stream);
      if (best_.depth > 0) keepBest(chunk, pass, use.levels, best_, stream);
    }
  }

  void fillScores(const Chunk& chunk, const Pass& pass, const QuerySheets& queries, cudaStream_t stream) const {
    const std::int32_t most = pass.walksTrees ? chunk.productGroups : queries.groups();
    for (std::int32_t first = 0; first < queries.groups(); first += most) {
      const Multiplication job{chunk, pass, queries, first, std::min(most, queries.groups() - first)};
      multiply(job, tuning_.usesWarpgroups && queries_.cardHasWarpgroups(), stream);
      if (pass.walksTrees) walkTrees(job, stream);
    }
    joinSegments(chunk, pass, queries, stream);
  }

  const ScoreTask& task_;
  ScoreTuning tuning_;

  // In card memory. These come before the queries, whose packing waits for the card.
  BestKeys best_;
  std::span<const CutRule> cuts_;
  unsigned long long* vectors_;
  unsigned long long* firstBad_;

  CardRotation rotation_;
  CardQueries queries_;
  std::vector<TaskPass> passes_;
  std::vector<CardCodebook> codebooks_;
  ChunkNeeds needs_;
  double unwaitedTerms_ = 0;
};

}  // namespace

std::unique_ptr<CardRanker> openCardRanker(const ScoreTask& task, const CardCall& call, const ScoreTuning& tuning) {
  return std::make_unique<Ranker>(task, call, tuning);
}

}  // namespace coppice
