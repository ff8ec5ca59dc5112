#include "ward/cpu/Pages.h"

#include <sys/mman.h>

#include <new>

#include "ward/cpu/Tuning.h"

namespace coppice {
namespace {

constexpr std::size_t hugePage = 1 << 21;
constexpr std::align_val_t cacheLine{64};

thread_local Pages::Block keptBlock;

void* mapPages(std::size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  madvise(start, bytes, MADV_HUGEPAGE);
  return start;
}

}  // namespace

void Pages::Release::operator()(void* start) const {
  if (bytes < hugePage) {
    operator delete(start, cacheLine);
  } else {
    munmap(start, bytes);
  }
}

// Moved out, since a thread that waits inside one set may take up another meanwhile.
Pages::Pages() : block_(std::move(keptBlock)) {}

Pages::~Pages() {
  if (block_.get_deleter().bytes <= tuning::keptBytes) keptBlock = std::move(block_);
}

float* Pages::floats(std::size_t count) {
  const std::size_t bytes = count * sizeof(float);
  if (!block_ || bytes > block_.get_deleter().bytes) {
    block_.reset();
    block_ = {bytes < hugePage ? operator new(bytes, cacheLine) : mapPages(bytes), {bytes}};
  }
  return static_cast<float*>(block_.get());
}

}  // namespace coppice
