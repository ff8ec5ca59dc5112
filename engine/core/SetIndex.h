#pragma once

#include <cstdint>

namespace coppice {

/// A set's place in its file, from 0.
using SetIndex = std::int64_t;

}  // namespace coppice
