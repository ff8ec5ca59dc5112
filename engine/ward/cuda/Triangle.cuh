// The lower half of a symmetric matrix of weights, with its diagonal, one row after another.
#pragma once

#include <type_traits>

#include "ward/cuda/Collectives.cuh"

namespace coppice::cuda {

__host__ __device__ constexpr std::int64_t triangleEntries(std::int64_t rows) {
  return rows * (rows + 1) / 2;
}

template <bool OnChip>
class Triangle {
public:
  using Index = std::conditional_t<OnChip, int, std::int64_t>;

  /// A row with the byte at which it starts, which a loop need work out only once.
  struct Row {
    int slot;
    Index start;
  };

  __device__ explicit Triangle(float* entries) : entries_(entries) {}

  [[nodiscard]] __device__ float& operator[](Index entry) const { return entries_[entry]; }

  [[nodiscard]] __device__ Row row(int slot) const {
    const auto first = static_cast<Index>(reinterpret_cast<std::byte*>(entries_) - origin());
    return {slot, first + Index{slot} * (slot + 1) * (entryBytes / 2)};
  }

  /// For a column that is no later than the row.
  [[nodiscard]] __device__ float& inRow(const Row& row, int column) const {
    return *reinterpret_cast<float*>(origin() + (row.start + column * entryBytes));
  }

  /// The entry lies in the later row. Looking for it in the earlier one gives a lower address, so the higher is right.
  [[nodiscard]] __device__ float& at(const Row& a, const Row& b) const {
    return *reinterpret_cast<float*>(origin() + max(a.start + b.slot * entryBytes, b.start + a.slot * entryBytes));
  }
  [[nodiscard]] __device__ float& at(int a, int b) const { return at(row(a), row(b)); }

private:
  static constexpr int entryBytes = sizeof(float);

  /// Counting from the start of shared memory saves an addition for each entry.
  [[nodiscard]] __device__ std::byte* origin() const {
    return OnChip ? sharedMemory() : reinterpret_cast<std::byte*>(entries_);
  }

  float* entries_;
};

}  // namespace coppice::cuda
