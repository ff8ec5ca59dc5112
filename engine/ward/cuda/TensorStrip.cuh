#pragma once

#include "ward/cuda/TensorTiles.cuh"

namespace coppice::cuda {

/// A warp holds one tile of a set's narrow rows in registers, and measures it against other tiles.
class TensorStrip {
public:
  __device__ TensorStrip(const HalfRows& rows, std::int64_t set, int tile)
      : words_(rows.tileOf(set, 0) + laneIndex()),
        factors_(rows.factorsOf(set)),
        own_(fetch(tile)),
        ownFactors_(TileShare::rowFactors(factors_, tile)) {}

  /// Calls `use(distances, tile)` for the tiles from `first` up to `last`, while the next is on its way. The whole warp
  /// must call it.
  template <typename Use>
  __device__ void forTiles(int first, int last, Use use) const {
    if (first == last) return;
    Tile next = fetch(first);
    for (int other = first; other < last; ++other) {
      const TileShare share = distancesTo(next);
      next = fetch(min(other + 1, last - 1));
      use(share, other);
    }
  }

private:
  static constexpr int steps = HalfRows::narrowSteps;

  struct Tile {
    float4 factors;
    TileStep at[steps];
  };

  [[nodiscard]] __device__ Tile fetch(int index) const {
    Tile tile{TileShare::columnFactors(factors_, index)};
    const uint4* words = words_ + std::int64_t{index} * steps * HalfRows::wordsPerStep;
#pragma unroll
    for (int step = 0; step < steps; ++step) tile.at[step] = TileStep::load(words + step * HalfRows::wordsPerStep);
    return tile;
  }

  [[nodiscard]] __device__ TileShare distancesTo(const Tile& other) const {
    TileShare share{};
#pragma unroll
    for (int step = 0; step < steps; ++step) share.addProducts(own_.at[step], other.at[step]);
    share.turnIntoDistances(ownFactors_, other.factors);
    return share;
  }

  const uint4* words_;
  const float* factors_;
  Tile own_;
  float2 ownFactors_;
};

}  // namespace coppice::cuda
