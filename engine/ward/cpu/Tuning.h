#pragma once

#include <cstdint>

/// The CPU engine's constants.
namespace coppice::tuning {

inline constexpr double secondsPerEntry = 1.3e-9;
inline constexpr double secondsPerEntryAndColumn = 1.5e-11;
inline constexpr double secondsToStartCuda = 0.7;

}  // namespace coppice::tuning
