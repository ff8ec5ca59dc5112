#pragma once

#include <memory>
#include <span>
#include <vector>

#include "compute/cuda/Runtime.h"
#include "ward/Backend.h"
#include "ward/cuda/Tuning.h"

namespace coppice::cuda {

/// The extent of a group of sets that go to the card together.
struct GroupShape {
  Metric metric = Metric::Cosine;
  std::int32_t columns = 0;
  std::int32_t capacity = 0;
  std::int64_t sets = 0;
  std::int64_t totalRows = 0;

  [[nodiscard]] bool isMatrixFree(const Tuning& tuning) const;
  [[nodiscard]] std::size_t uploadBytes() const;
  [[nodiscard]] std::size_t cardBytes(const Tuning& tuning) const;
};

struct Group {
  GroupShape shape;
  std::vector<SetView> sets;
  /// Where each set's result belongs.
  std::vector<Clustering*> results;
};

/// A stream with its own memory, which takes one group at a time from rows to trees. While the card works on one
/// stream, the host prepares the other.
class GroupStream {
public:
  explicit GroupStream(const Tuning& tuning);

  /// Uploads and starts a group. Kernels load when first launched, so even `OutOfMemory` can leave work to `abandon`.
  void submit(Group group, const std::optional<CutRule>& cut, const Progress& progress);
  /// Waits for the group in flight, if any, and writes its results.
  void collect();
  /// Waits for the group in flight and forgets it.
  void abandon() noexcept;
  /// Gives the memory back, and returns whether there was any on the card.
  bool release();

private:
  Tuning tuning_;
  std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_;
  Buffer host_{Buffer::Place::PinnedHost};
  Buffer card_{Buffer::Place::Card};
  Group inFlight_;
  bool hasLabels_ = false;
};

}  // namespace coppice::cuda
