#include "compute/cuda/Runtime.h"

#include <algorithm>

#include "compute/cuda/OutOfMemory.h"

namespace coppice::cuda {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  // Clears the error, or the next launch would be blamed for it.
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory("CUDA could not {}: out of memory", action);
  throw Error("CUDA could not {}: {}", action, cudaGetErrorString(status));
}

Card Card::current() {
  // Room for the kernels' static shared variables.
  constexpr int staticSharedBytes = 6 << 10;
  int device = 0;
  Card card;
  check(cudaGetDevice(&device), "find the card");
  check(cudaDeviceGetAttribute(&card.multiprocessors, cudaDevAttrMultiProcessorCount, device), "query the card");
  check(cudaDeviceGetAttribute(&card.sharedBytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), "query the card");
  check(cudaDeviceGetAttribute(&card.readsHostMemory, cudaDevAttrPageableMemoryAccess, device), "query the card");
  card.sharedBytes -= staticSharedBytes;
  return card;
}

Buffer::Buffer(Place place) : place_(place), memory_(nullptr, place == Place::Card ? cudaFree : cudaFreeHost) {}

std::byte* Buffer::reserve(std::size_t bytes) {
  if (bytes > bytes_) {
    // Allocating is slow, and the next group is often a little larger.
    bytes += std::min(bytes / 4, std::size_t{32} << 20);
    release();
    void* memory = nullptr;
    check(place_ == Place::Card ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes), "allocate memory");
    memory_.reset(memory);
    bytes_ = bytes;
  }
  return static_cast<std::byte*>(memory_.get());
}

void Buffer::release() {
  memory_.reset();
  bytes_ = 0;
}

}  // namespace coppice::cuda
