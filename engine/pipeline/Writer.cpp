#include "pipeline/Writer.h"

namespace coppice {

std::unique_ptr<Writer> openWriter(const Source& source, std::span<const SetIndex> sets, const Recipe& recipe,
                                   const Output& output) {
  refuseToOverwrite(source.origin(), output.path);
  if (output.format == OutputFormat::PooledHdf5 && recipe.metric == Metric::Precomputed) {
    throw Error("{}: pooling takes means of vectors, and the metric \"precomputed\" has only distances.",
                source.path().string());
  }
  if (output.format == OutputFormat::TreesCsv || output.format == OutputFormat::LabelsCsv) {
    return csvWriter(source, output);
  }
  ResultSize size{std::ssize(sets), 0, source.dimensions()};
  for (const SetIndex set : sets) size.rows += std::min(source.rows(set), maxRows);
  return hdf5Writer(source, output, size);
}

}  // namespace coppice
