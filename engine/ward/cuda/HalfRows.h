#pragma once

#include <algorithm>

#include "ward/cuda/Batch.h"

namespace coppice::cuda {

/// A group's 16-bit leaves as float16, each scaled by a power of two so that bfloat16 fits as well. They lie in tiles
/// of 16 rows, in the order in which a warp hands them to the tensor cores.
struct HalfRows {
  static constexpr int tileRows = 16;
  /// A step is this many columns of a tile: two words of eight numbers for each of a warp's lanes.
  static constexpr int stepColumns = 32;
  static constexpr int wordsPerStep = 64;
  /// Narrow rows, which most models give, are padded with zeros to this many steps. A warp can hold a tile of them.
  static constexpr int narrowSteps = 4;

  uint4* words = nullptr;
  /// The product of two rows, times the factors of both, is their similarity.
  float* factors = nullptr;
  std::int32_t tilesPerSet = 0;
  std::int32_t steps = 0;

  /// Takes the room for `sets` sets of up to `leaves` rows from `memory`.
  [[nodiscard]] static HalfRows carve(Carver& memory, std::int64_t sets, std::int32_t leaves, std::int32_t columns) {
    const auto tiles = static_cast<std::int32_t>(divideUp(leaves, tileRows));
    const auto steps = std::max(static_cast<std::int32_t>(divideUp(columns, stepColumns)), narrowSteps);
    return {memory.take<uint4>(sets * tiles * steps * wordsPerStep), memory.take<float>(sets * tiles * tileRows), tiles,
            steps};
  }

  [[nodiscard]] __host__ __device__ bool isWide() const { return steps > narrowSteps; }

  [[nodiscard]] __device__ uint4* tileOf(std::int64_t set, int tile) const {
    return words + (set * tilesPerSet + tile) * steps * wordsPerStep;
  }
  [[nodiscard]] __device__ float* factorsOf(std::int64_t set) const { return factors + set * tilesPerSet * tileRows; }

  /// Where a leaf's eight numbers from `column` on belong. The order gives each lane four neighbouring results.
  [[nodiscard]] __device__ uint4& wordOf(std::int64_t set, int leaf, int column) const {
    const int row = leaf % tileRows;
    const int lane = (row / 4 * 2 + row % 2) * 4 + column / 8 % 4;
    return tileOf(set, leaf / tileRows)[column / stepColumns * wordsPerStep + row / 2 % 2 * 32 + lane];
  }
};

}  // namespace coppice::cuda
