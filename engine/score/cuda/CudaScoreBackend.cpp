#include "score/cuda/CudaScoreBackend.h"

#include <cstring>
#include <deque>

#include "compute/Parallel.h"
#include "score/cuda/CardScorer.h"

namespace coppice {
namespace {

using namespace cuda;
using namespace cuda::scoring;

/// Gives each document's rows and tree their places in one block of memory.
std::vector<CardDocument> layOut(std::span<const Document> documents, Carver& memory) {
  std::vector<CardDocument> placed;
  for (const Document& document : documents) {
    const SetView& set = document.vectors;
    const void* rows = memory.take<std::byte>(bytesOf(set.scalar) * set.rows * set.columns);
    const double* tree = memory.take<double>(4 * std::ssize(document.tree->merges));
    placed.push_back({{rows, set.scalar, set.rows, set.columns}, document.tree->leaves, tree});
  }
  return placed;
}

class CudaScoreBackend : public ScoreBackend {
public:
  /// The card is already selected.
  CudaScoreBackend(const ScoreTask& task, int device)
      : device_(device),
        scoresPerDocument_(task.levels() * task.search.queries.size()),
        scorer_(task, {stream_.get(),
                       [this](std::size_t bytes) { return kept_.emplace_back(Buffer::Place::Card).reserve(bytes); }}) {}

  /// The buffers are freed next, and on a thread with no card selected that would start card 0.
  ~CudaScoreBackend() override { cudaSetDevice(device_); }

  void score(std::span<const Document> documents, float* scores, const Progress& progress) override {
    check(cudaSetDevice(device_), "select the card");
    const CardCall call{stream_.get(), [this](std::size_t bytes) { return workspace_.reserve(bytes); }, progress};
    scorer_.score(upload(documents), call, [&](const Chunk& chunk) {
      copyAsync(scores + chunk.first * scoresPerDocument_, chunk.scores, chunk.size * scoresPerDocument_,
                stream_.get());
    });
    check(cudaStreamSynchronize(stream_.get()), "score the documents");
  }

private:
  std::vector<CardDocument> upload(std::span<const Document> documents) {
    Carver measure;
    layOut(documents, measure);
    const std::size_t bytes = measure.bytes();
    // A call that was cancelled may have left an upload from this memory running.
    check(cudaStreamSynchronize(stream_.get()), "score the documents");
    std::byte* const onHost = staging_.reserve(bytes);
    std::byte* const onCard = documents_.reserve(bytes);
    Carver memory(onCard);
    std::vector<CardDocument> placed = layOut(documents, memory);

    const auto staged = [&](const void* place) { return onHost + (static_cast<const std::byte*>(place) - onCard); };
    forEach(std::ssize(documents), 8, [&](std::int64_t i) {
      const SetView& set = documents[i].vectors;
      const std::size_t rowBytes = bytesOf(set.scalar) * set.columns;
      for (std::int32_t row = 0; row < set.rows; ++row) {
        std::memcpy(staged(placed[i].vectors.row(row)), set.row(row), rowBytes);
      }
      writeMatrix(*documents[i].tree, reinterpret_cast<double*>(staged(placed[i].tree)));
    });
    copyAsync(onCard, onHost, static_cast<std::int64_t>(bytes), stream_.get());
    return placed;
  }

  int device_;
  std::int64_t scoresPerDocument_;
  Stream stream_ = newStream();
  Buffer staging_{Buffer::Place::PinnedHost};
  Buffer documents_{Buffer::Place::Card};
  Buffer workspace_{Buffer::Place::Card};
  /// The scorer's own memory.
  std::deque<Buffer> kept_;
  CardScorer scorer_;
};

}  // namespace

std::unique_ptr<ScoreBackend> openCudaScoreBackend(const ScoreTask& task, int device) {
  selectCard(device);
  return std::make_unique<CudaScoreBackend>(task, device);
}

}  // namespace coppice
