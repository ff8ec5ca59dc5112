#include <tbb/parallel_for.h>

#include <array>
#include <future>

#include "pipeline/Writer.h"
#include "pool/cpu/Means.h"

namespace coppice {
namespace {

/// A batch as the file's datasets hold it.
struct Block {
  std::vector<SetIndex> sets;
  std::vector<std::string> names;
  std::vector<std::int32_t> counts;
  /// Each starts with the end of the block before, which the file already has.
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> linkageOffsets{0};
  Buffer<double> linkage;
  Buffer<std::int32_t> labels;
  Buffer<float> embeddings;
};

/// Fills one block on every core while the one before is being written.
class Hdf5Output final : public Writer {
public:
  Hdf5Output(const Source& source, const Output& output, const ResultSize& size)
      : source_(source),
        product_(output.format == OutputFormat::PooledHdf5 ? Product::Pooled : Product::Trees),
        pooling_{output.pooling.lengthPower},
        file_(output.path) {
    createDatasets(file_, product_, size);
  }

  void write(const LinkedBatch& batch) override {
    const Block& before = blocks_.at(turn_);
    turn_ = 1 - turn_;
    Block& block = blocks_.at(turn_);
    describe(batch, before, block);
    product_ == Product::Pooled ? fillPooled(batch, block) : fillTrees(batch, block);
    finishWriting();
    writing_ = std::async(std::launch::async, [this, &block] { store(block); });
  }

  void close(const Provenance& provenance) override {
    finishWriting();
    writeProvenance(file_, product_, provenance);
    file_.close();
  }

  void commit() override { file_.commit(); }

private:
  void describe(const LinkedBatch& batch, const Block& before, Block& block) const {
    block.sets = batch.sets;
    block.names.clear();
    block.counts.clear();
    block.offsets = {before.offsets.back()};
    block.linkageOffsets = {before.linkageOffsets.back()};
    for (std::size_t i = 0; i < batch.sets.size(); ++i) {
      const LinkedSet& set = batch.results[i];
      block.names.push_back(source_.name(batch.sets[i]));
      block.counts.push_back(set.count);
      block.offsets.push_back(block.offsets.back() +
                              (product_ == Product::Pooled ? set.count : std::ssize(set.labels)));
      block.linkageOffsets.push_back(block.linkageOffsets.back() + std::ssize(set.tree.merges));
    }
  }

  static void fillTrees(const LinkedBatch& batch, Block& block) {
    const auto& rows = block.offsets;
    const auto& merges = block.linkageOffsets;
    std::int32_t* labels = block.labels.reset(rows.back() - rows[0]).data();
    double* linkage = block.linkage.reset(4 * (merges.back() - merges[0])).data();
    tbb::parallel_for(std::size_t{0}, batch.sets.size(), [&](std::size_t i) {
      std::ranges::copy(batch.results[i].labels, labels + (rows[i] - rows[0]));
      writeMatrix(batch.results[i].tree, linkage + 4 * (merges[i] - merges[0]));
    });
  }

  void fillPooled(const LinkedBatch& batch, Block& block) const {
    const auto& rows = block.offsets;
    const std::int64_t columns = source_.dimensions();
    float* means = block.embeddings.reset((rows.back() - rows[0]) * columns).data();
    tbb::parallel_for(std::size_t{0}, batch.sets.size(), [&](std::size_t i) {
      const LinkedSet& set = batch.results[i];
      if (!poolClusters(batch.vectors[i], set.labels, set.count, pooling_, means + (rows[i] - rows[0]) * columns)) {
        throw Error("{} has a mean that float32 cannot hold.", source_.placeOf(batch.sets[i]));
      }
    });
  }

  void store(const Block& block) {
    file_.appendText("names", block.names);
    file_.append<std::int64_t>("set_index", block.sets);
    file_.append("offsets", std::span(block.offsets).subspan(1));
    if (product_ == Product::Pooled) return file_.append("embeddings", block.embeddings.span());
    file_.append("linkage", block.linkage.span());
    file_.append("linkage_offsets", std::span(block.linkageOffsets).subspan(1));
    file_.append("labels", block.labels.span());
    file_.append<std::int32_t>("counts", block.counts);
  }

  void finishWriting() {
    if (writing_.valid()) writing_.get();
  }

  const Source& source_;
  Product product_;
  Pooling pooling_;
  Hdf5Writer file_;
  std::array<Block, 2> blocks_;
  std::size_t turn_ = 0;
  /// Last, so that it is waited for before what it uses goes.
  std::future<void> writing_;
};

}  // namespace

std::unique_ptr<Writer> hdf5Writer(const Source& source, const Output& output, const ResultSize& size) {
  return std::make_unique<Hdf5Output>(source, output, size);
}

}  // namespace coppice
