#pragma once

#include <vector>

#include "compute/cuda/Runtime.h"

namespace coppice::cuda {

/// Streams whose work comes after all that is on a caller's stream now, and before all that is put on it once this
/// object has gone. Stream 0 is the caller's own.
class SideStreams {
public:
  SideStreams(cudaStream_t caller, std::size_t count);
  SideStreams(const SideStreams&) = delete;
  SideStreams& operator=(const SideStreams&) = delete;
  ~SideStreams();

  /// A stream is made when it is first asked for, so that the card has work by then.
  [[nodiscard]] cudaStream_t operator[](std::size_t index);
  [[nodiscard]] cudaStream_t last() { return (*this)[count_ - 1]; }

private:
  cudaStream_t caller_;
  std::size_t count_;
  Event mark_{nullptr, cudaEventDestroy};
  std::vector<Stream> sides_;
};

}  // namespace coppice::cuda
