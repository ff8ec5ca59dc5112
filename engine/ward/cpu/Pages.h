#pragma once

#include <cstddef>
#include <memory>

namespace coppice {

/// Room for a matrix. A large one comes straight from the system and goes back to it, which the heap does not promise.
/// A small one stays with the thread for its next `Pages`.
class Pages {
public:
  struct Release {
    std::size_t bytes;
    void operator()(void* start) const;
  };
  using Block = std::unique_ptr<void, Release>;

  Pages();
  ~Pages();

  /// Room for `count` floats with any content. What earlier calls gave is no longer valid.
  [[nodiscard]] float* floats(std::size_t count);

private:
  Block block_;
};

}  // namespace coppice
