#pragma once

#include <cstddef>

namespace coppice {

/// Bytes that this process can still take without swapping or passing its container's limit.
[[nodiscard]] double freeMemory();

/// Room for a matrix. A large one comes straight from the system and goes back to it, which the heap does not promise.
class Pages {
public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { release(); }

  /// Room for `count` floats with any content. It ends what earlier calls gave. Throws `Error`.
  [[nodiscard]] float* floats(std::size_t count);

private:
  void release();

  void* start_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace coppice
