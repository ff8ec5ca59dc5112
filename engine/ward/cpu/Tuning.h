#pragma once

#include <cstdint>

/// The CPU engine's constants.
namespace coppice::tuning {

inline constexpr std::int32_t rowsForRewriting = 1280;
inline constexpr std::int64_t readsPerRemovedEntry = 7;
inline constexpr float sizeForDither = 2048;
inline constexpr std::int32_t rowsForOneThread = 1024;
inline constexpr std::int32_t rowsForChainAlone = 4096;
inline constexpr std::int32_t rowsForEuclideanMatrix = 8192;
inline constexpr std::int64_t searchesPerMerge = 64;
inline constexpr double secondsPerEntry = 1.3e-9;
inline constexpr double secondsPerEntryAndColumn = 1.5e-11;
inline constexpr double secondsToStartCuda = 0.7;

}  // namespace coppice::tuning
