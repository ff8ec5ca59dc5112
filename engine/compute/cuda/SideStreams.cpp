#include "compute/cuda/SideStreams.h"

namespace coppice::cuda {

SideStreams::SideStreams(cudaStream_t caller, std::size_t count) : caller_(caller), count_(count) {
  if (count < 2) return;
  mark_ = newEvent();
  check(cudaEventRecord(mark_.get(), caller), "order its streams");
}

cudaStream_t SideStreams::operator[](std::size_t index) {
  while (sides_.size() < index) {
    check(cudaStreamWaitEvent(sides_.emplace_back(newStream()).get(), mark_.get()), "order its streams");
  }
  return index == 0 ? caller_ : sides_[index - 1].get();
}

SideStreams::~SideStreams() {
  // These fail only on a broken card, which the caller's next wait reports.
  for (const Stream& side : sides_) {
    cudaEventRecord(mark_.get(), side.get());
    cudaStreamWaitEvent(caller_, mark_.get());
  }
}

}  // namespace coppice::cuda
