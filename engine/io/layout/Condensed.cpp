#include "io/layout/Condensed.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/Error.h"

namespace coppice {
namespace {

class Square final : public Array {
public:
  Square(std::unique_ptr<Array> condensed, std::int64_t side)
      : Array(condensed->place(), {side, side}, condensed->type()), condensed_(std::move(condensed)) {}

  [[nodiscard]] bool readsInParallel() const override { return false; }

  /// Each stored row is the part of a row right of the diagonal, and the part of a column below it.
  void readStored(std::int64_t first, std::int64_t count, std::byte* out) const override {
    const std::int64_t side = shape()[0];
    const std::int64_t width = type().bytes;
    std::memset(out, 0, count * width);
    std::vector<std::byte> stored(side * width);
    std::int64_t next = 0;
    for (std::int64_t i = 0; i + 1 < side && i * side < first + count; ++i) {
      condensed_->readStored(next, side - i - 1, stored.data());
      next += side - i - 1;
      for (std::int64_t j = i + 1; j < side; ++j) {
        for (const std::int64_t at : {i * side + j - first, j * side + i - first}) {
          if (at >= 0 && at < count) std::memcpy(out + at * width, &stored[(j - i - 1) * width], width);
        }
      }
    }
  }

private:
  std::unique_ptr<Array> condensed_;
};

}  // namespace

std::int64_t sideOfCondensed(std::int64_t distances) {
  if (distances < 1 || distances > maxRows * maxRows) return 0;
  const auto side = static_cast<std::int64_t>(std::ceil(std::sqrt(2.0 * static_cast<double>(distances))));
  return side * (side - 1) / 2 == distances ? side : 0;
}

std::unique_ptr<Array> squareOf(std::unique_ptr<Array> condensed) {
  const std::vector<double> sample = condensed->doubles(0, std::min<std::int64_t>(condensed->size(), 4096));
  if (const auto [least, most] = std::ranges::minmax(sample); - least > 0.01 * most) {
    throw Error(
        "{} is one list of {} numbers. Some are negative, so it is not condensed distances; and vectors need the shape "
        "[rows, d].",
        condensed->place(), condensed->size());
  }
  const std::int64_t side = sideOfCondensed(condensed->size());
  return std::make_unique<Square>(std::move(condensed), side);
}

}  // namespace coppice
