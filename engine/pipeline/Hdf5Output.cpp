#include <array>
#include <future>

#include "compute/Parallel.h"
#include "pipeline/Writer.h"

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
  Buffer<std::byte> embeddings;
};

/// Fills one block on every core while the one before is being written.
class Hdf5Output final : public Writer {
public:
  Hdf5Output(const Source& source, const Output& output, const Pooling& pooling, const ResultSize& size)
      : source_(source),
        product_(output.format == OutputFormat::PooledHdf5 ? Product::Pooled : Product::Trees),
        pooling_(pooling),
        file_(output.path, output.isShard ? Hdf5Writer::Extent::Shard : Hdf5Writer::Extent::Whole) {
    createDatasets(file_, product_, size);
  }

  void write(const LinkedBatch& batch) override {
    const Block& before = blocks_.at(turn_);
    turn_ = 1 - turn_;
    Block& block = blocks_.at(turn_);
    describe(batch, before, block);
    product_ == Product::Pooled ? poolBatch(source_, batch, pooling_, block.embeddings) : fillTrees(batch, block);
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
    forEach(std::ssize(batch.sets), 1, [&](std::int64_t i) {
      std::ranges::copy(batch.results[i].labels, labels + (rows[i] - rows[0]));
      writeMatrix(batch.results[i].tree, linkage + 4 * (merges[i] - merges[0]));
    });
  }

  void store(const Block& block) {
    file_.appendText("names", block.names);
    file_.append<std::int64_t>("set_index", block.sets);
    file_.append("offsets", std::span(block.offsets).subspan(1));
    if (product_ == Product::Pooled) return file_.appendStored("embeddings", block.embeddings.span());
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

std::unique_ptr<Writer> hdf5Writer(const Source& source, std::span<const SetIndex> sets, const Output& output,
                                   const Pooling& pooling) {
  if (output.isPooled()) {
    source.requireNumbers();
    source.requireReadableNames();
  }
  ResultSize size{std::ssize(sets), 0, source.dimensions(), pooling.formFor(source.storedType().scalar())};
  for (const SetIndex set : sets) size.rows += std::min(source.rows(set), maxRows);
  return std::make_unique<Hdf5Output>(source, output, pooling, size);
}

}  // namespace coppice
