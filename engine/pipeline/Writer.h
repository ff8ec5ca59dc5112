#pragma once

#include "io/ResultFormat.h"
#include "pipeline/Export.h"
#include "pipeline/LinkSets.h"

namespace coppice {

/// One output file in the making. It appears on `commit`, or not at all.
class Writer {
public:
  virtual ~Writer() = default;

  /// Appends sets that have labels and no fault. Only pooling looks at their vectors.
  virtual void write(const LinkedBatch& batch) = 0;
  /// Does all that a full disk could spoil, so that several outputs can be closed before the first is committed.
  virtual void close(const Provenance& provenance) = 0;
  virtual void commit() = 0;
};

/// For about these sets of the source, linked by this recipe. Throws if the output is the source.
[[nodiscard]] std::unique_ptr<Writer> openWriter(const Source& source, std::span<const SetIndex> sets,
                                                 const Recipe& recipe, const Output& output);

[[nodiscard]] std::unique_ptr<Writer> hdf5Writer(const Source& source, const Output& output, const ResultSize& size);
[[nodiscard]] std::unique_ptr<Writer> csvWriter(const Source& source, const Output& output);

}  // namespace coppice
