// Sums over the columns of 64 rows against 64 others, in true float32 and in an order that depends on the width alone.
#pragma once

#include "ward/Prepare.h"

namespace coppice::cuda {

inline constexpr int tileRows = 64;
inline constexpr int tileThreads = 256;

/// One thread's share of a tile: 4 by 4 dot products for `Cosine`, or summed squared differences for `Euclidean`.
template <Geometry Kind>
class Tile {
public:
  static constexpr int share = 4;

  /// Where this thread's sums lie in the tile.
  __device__ static int rowOf(int i) { return threadIdx.x / across + i * across; }
  __device__ static int columnOf(int j) { return threadIdx.x % across + j * across; }

  /// `left(i)` and `right(i)` give the start of each side's row i. Rows are aligned, and `width` is a multiple of 4.
  template <typename Left, typename Right>
  __device__ Tile(Left left, Right right, int width) {
    __shared__ Panel leftPanel;
    __shared__ Panel rightPanel;
    for (int first = 0; first < width / 4; first += panelQuads) {
      const int quads = min(width / 4 - first, panelQuads);
      __syncthreads();
      fill(leftPanel, left, first, quads);
      fill(rightPanel, right, first, quads);
      __syncthreads();
      addPanels(leftPanel, rightPanel, quads);
    }
  }

  float sums[share][share] = {};

private:
  static constexpr int across = tileRows / share;
  static constexpr int panelQuads = 8;
  /// The spare column keeps neighbouring rows in different banks.
  using Panel = float4[tileRows][panelQuads + 1];

  template <typename Rows>
  __device__ static void fill(Panel& panel, Rows rows, int first, int quads) {
    const int quad = threadIdx.x % panelQuads;
    if (quad >= quads) return;
#pragma unroll
    for (int done = 0; done < tileRows; done += tileThreads / panelQuads) {
      const int row = done + threadIdx.x / panelQuads;
      panel[row][quad] = __ldg(reinterpret_cast<const float4*>(rows(row)) + first + quad);
    }
  }

  __device__ static float addTerm(float sum, float x, float y) {
    return Kind == Geometry::Cosine ? fmaf(x, y, sum) : fmaf(x - y, x - y, sum);
  }

  /// Each panel is summed apart, which keeps rounding small for wide rows.
  __device__ void addPanels(const Panel& left, const Panel& right, int quads) {
    float parts[share][share] = {};
#pragma unroll 2
    for (int quad = 0; quad < quads; ++quad) {
#pragma unroll
      for (int i = 0; i < share; ++i) {
#pragma unroll
        for (int j = 0; j < share; ++j) {
          const float4 x = left[rowOf(i)][quad];
          const float4 y = right[columnOf(j)][quad];
          parts[i][j] = addTerm(addTerm(addTerm(addTerm(parts[i][j], x.x, y.x), x.y, y.y), x.z, y.z), x.w, y.w);
        }
      }
    }
#pragma unroll
    for (int i = 0; i < share * share; ++i) sums[i / share][i % share] += parts[i / share][i % share];
  }
};

}  // namespace coppice::cuda
