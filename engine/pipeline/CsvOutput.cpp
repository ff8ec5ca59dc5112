#include <fmt/compile.h>
#include <tbb/parallel_for.h>

#include "io/Csv.h"
#include "io/OutputFile.h"
#include "pipeline/Writer.h"

namespace coppice {
namespace {

void addTree(fmt::memory_buffer& text, std::string_view name, const Linkage& tree) {
  for (const Merge& merge : tree.merges) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},{},{},{}\n"), name, merge.left, merge.right, merge.height,
                   merge.size);
  }
}

void addLabels(fmt::memory_buffer& text, std::string_view name, std::span<const std::int32_t> labels,
               std::span<const std::string> tokens) {
  for (std::size_t row = 0; row < labels.size(); ++row) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},{},{}\n"), name, row,
                   tokens.empty() ? "" : csvCell(tokens[row]), labels[row]);
  }
}

class CsvOutput final : public Writer {
public:
  CsvOutput(const Source& source, const Output& output)
      : source_(source), labels_(output.format == OutputFormat::LabelsCsv), file_(output.path) {
    file_.append(labels_ ? "set,row,token,cluster\n" : "set,left,right,height,size\n");
  }

  void write(const LinkedBatch& batch) override {
    std::vector<std::vector<std::string>> tokens(batch.sets.size());
    if (labels_) std::ranges::transform(batch.sets, tokens.begin(), [&](SetIndex set) { return source_.tokens(set); });

    // Pieces of many sets each keep the writes large where the sets are small.
    constexpr std::size_t pieces = 64;
    std::vector<fmt::memory_buffer> texts(pieces);
    tbb::parallel_for(std::size_t{0}, pieces, [&](std::size_t piece) {
      for (std::size_t i = batch.sets.size() * piece / pieces; i < batch.sets.size() * (piece + 1) / pieces; ++i) {
        const std::string name = csvCell(source_.name(batch.sets[i]));
        const LinkedSet& set = batch.results[i];
        labels_ ? addLabels(texts[piece], name, set.labels, tokens[i]) : addTree(texts[piece], name, set.tree);
      }
    });
    for (const fmt::memory_buffer& text : texts) file_.append({text.data(), text.size()});
  }

  void close(const Provenance& /*provenance*/) override { file_.close(); }
  void commit() override { file_.commit(); }

private:
  const Source& source_;
  bool labels_;
  OutputFile file_;
};

}  // namespace

std::unique_ptr<Writer> csvWriter(const Source& source, const Output& output) {
  return std::make_unique<CsvOutput>(source, output);
}

}  // namespace coppice
