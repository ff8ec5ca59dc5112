#pragma once

#include <cstddef>
#include <span>
#include <tuple>

namespace coppice {

/// Brings memory into the cache in order, ahead of scattered reads. Real reads do that faster than prefetches.
inline void fetchIntoCache(std::span<const std::byte> memory) {
  constexpr std::size_t cacheLine = 64;
  const volatile std::byte* bytes = memory.data();
  for (std::size_t i = 0; i < memory.size(); i += cacheLine) std::ignore = std::byte{bytes[i]};
}

}  // namespace coppice
