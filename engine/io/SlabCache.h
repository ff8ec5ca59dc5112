#pragma once

#include <functional>
#include <mutex>

#include "io/Array.h"
#include "io/Buffer.h"

namespace coppice {

/// Serves runs of an array whose storage scatters each set, by gathering many steps of its first axis at a time.
class SlabCache {
public:
  /// Writes `count` steps of the first axis from `first`, in C order.
  using Gather = std::function<void(std::int64_t first, std::int64_t count, std::byte* out)>;

  /// A slab is one step where that is more than `slabBytes`. It lies within one band of `band` steps, as
  /// chunks do, so that a damaged chunk spoils no other steps.
  SlabCache(const Array& array, std::int64_t slabBytes, std::int64_t band, Gather gather);

  /// Copies a run of elements as they are stored.
  void read(std::int64_t first, std::int64_t count, std::byte* out);

private:
  void load(std::int64_t byte);

  const Array& array_;
  std::int64_t slabBytes_;
  std::int64_t band_;
  Gather gather_;

  std::mutex mutex_;
  /// The array's bytes from `start_` to `end_`.
  Buffer<std::byte> slab_;
  std::int64_t start_ = 0;
  std::int64_t end_ = 0;
};

}  // namespace coppice
