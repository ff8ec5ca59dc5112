#include "io/layout/OneArrayLayout.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace coppice {
namespace {

/// A companion's place without the file's name, where it lies in the same file as the vectors.
std::string_view shortPlace(std::string_view place) {
  const std::size_t at = place.find(": /");
  return at == std::string_view::npos ? place : place.substr(at + 2);
}

class StackedLayout final : public Layout {
public:
  StackedLayout(Stack stack, bool keepPadding, const Progress& progress) : stack_(std::move(stack)) {
    const Shape& shape = stack_.vectors->shape();
    Contents& found = contents();
    found.type = stack_.vectors->type();
    found.dimensions = shape.back();
    found.description = fmt::format("{} {} {}", stack_.name, textOf(shape), found.type.name());
    found.paddedSquare = isPadded() && shape[1] == shape[2];
    found.hasTokens = stack_.tokens != nullptr;
    divide();
    dropPadding(keepPadding, progress);
    if (stack_.tokens) placeTokens();
  }

  void read(std::span<const Destination> sets) const override {
    struct Piece {
      Run run;
      std::byte* out;
    };
    // Neighbours in the file are read as one, in pieces small enough to share among threads.
    const bool parallel = stack_.vectors->readsInParallel();
    const std::int64_t columns = contents().dimensions;
    const auto rowBytes = static_cast<std::int64_t>(columns * bytesOf(contents().type.scalar()));
    const std::int64_t pieceRows = (parallel ? 1 << 20 : 8 << 20) / rowBytes;
    std::vector<Piece> pieces;
    for (auto [set, out] : sets) {
      for (const Run& run : runsOf(set)) {
        Run* last = pieces.empty() ? nullptr : &pieces.back().run;
        if (last != nullptr && last->first + last->count == run.first && last->count < pieceRows) {
          last->count += run.count;
        } else {
          pieces.push_back({run, out});
        }
        out += run.count * rowBytes;
      }
    }
    const auto readPiece = [&](const Piece& piece) {
      stack_.vectors->read(piece.run.first * columns, piece.run.count * columns, piece.out);
    };
    if (parallel) return tbb::parallel_for_each(pieces, readPiece);
    std::ranges::for_each(pieces, readPiece);
  }

  void dropPaddingColumns(const Destination& set) const override {
    const std::int64_t slot = contents().dimensions;
    const std::size_t width = bytesOf(contents().type.scalar());
    const std::vector<Run> runs = runsOf(set.set);
    for (std::int64_t i = 0; i < contents().rows[set.set]; ++i) {
      std::byte* const row = set.rows + i * slot * width;
      std::byte* out = row;
      for (const Run& run : runs) {
        std::memmove(out, row + run.first % slot * width, run.count * width);
        out += run.count * width;
      }
    }
  }

  [[nodiscard]] std::vector<std::string> tokens(SetIndex set) const override {
    if (!stack_.tokens) return {};
    if (!firstTokens_.empty()) return stack_.tokens->strings(firstTokens_[set], contents().rows[set]);
    std::vector<std::string> stored = stack_.tokens->strings(extents_[set].first, extents_[set].count);
    std::vector<std::string> kept;
    for (const Run& run : runsOf(set)) {
      std::copy_n(std::make_move_iterator(stored.begin() + (run.first - extents_[set].first)), run.count,
                  std::back_inserter(kept));
    }
    return kept;
  }

  [[nodiscard]] std::vector<double> coordinates(SetIndex set) const override {
    std::vector<double> kept;
    if (!stack_.coordinates) return kept;
    for (const Run& run : runsOf(set)) {
      std::ranges::copy(stack_.coordinates->doubles(2 * run.first, 2 * run.count), std::back_inserter(kept));
    }
    return kept;
  }

private:
  [[nodiscard]] bool isPadded() const { return stack_.vectors->shape().size() == 3; }
  [[nodiscard]] Shape shapeOfRows() const {
    return {stack_.vectors->shape().begin(), stack_.vectors->shape().end() - 1};
  }

  /// A mask may have holes, as where ColBERT drops punctuation. Those few sets ask it again.
  [[nodiscard]] std::vector<Run> runsOf(SetIndex set) const {
    if (extents_[set].count == contents().rows[set]) return {extents_[set]};
    return keptByMask(*stack_.mask, extents_[set]);
  }

  void divide() {
    const Shape& shape = stack_.vectors->shape();
    if (isPadded() && shape[0] > maxSets) {
      throw Error("{} holds {} sets; the limit is {}.", stack_.vectors->place(), shape[0], maxSets);
    }
    if (!stack_.offsets && !stack_.lengths) {
      extents_ = wholeRuns(shape);
      return;
    }
    const Numbers& numbers = stack_.offsets ? *stack_.offsets : *stack_.lengths;
    extents_ = stack_.offsets ? runsFromOffsets(numbers, shape) : runsFromLengths(numbers, shape);
    contents().description +=
        fmt::format(", {} by {}", isPadded() ? "cut to size" : "divided", shortPlace(numbers.place));
    if (stack_.offsets && stack_.lengths && !std::ranges::equal(extents_, stack_.lengths->values, {}, &Run::count)) {
      throw Error("{} and {} divide the rows differently.", stack_.offsets->place, shortPlace(stack_.lengths->place));
    }
  }

  void dropPadding(bool keepPadding, const Progress& progress) {
    Contents& found = contents();
    if (stack_.mask) {
      requireShape(stack_.mask->place(), stack_.mask->shape(), shapeOfRows(), "stored row");
      found.rows = narrowToMask(*stack_.mask, extents_, progress);
      found.description += fmt::format(", less the padding that {} marks", shortPlace(stack_.mask->place()));
      return;
    }
    if (isPadded() && !stack_.lengths && !keepPadding) {
      if (const std::int64_t trimmed = trimZeroRows(*stack_.vectors, extents_, progress); trimmed > 0) {
        found.remarks.push_back(fmt::format(
            "All-zero rows at the ends of sets ({}) are left out as padding; --keep-padding keeps them.", trimmed));
      }
    }
    std::ranges::transform(extents_, std::back_inserter(found.rows), &Run::count);
  }

  /// Tokens may be padded where the vectors are not, and the reverse.
  void placeTokens() {
    const Shape& shape = stack_.tokens->shape();
    const std::vector<std::int64_t>& rows = contents().rows;
    if (shape == shapeOfRows()) return;
    const auto fitsSlot = [&](std::int64_t count) { return count <= shape[1]; };
    if (shape == Shape{std::reduce(rows.begin(), rows.end())}) {
      std::exclusive_scan(rows.begin(), rows.end(), std::back_inserter(firstTokens_), std::int64_t{0});
    } else if (!isPadded() && shape.size() == 2 && shape[0] == std::ssize(rows) &&
               std::ranges::all_of(rows, fitsSlot)) {
      for (std::int64_t i = 0; i < shape[0]; ++i) firstTokens_.push_back(i * shape[1]);
    } else if (shape != Shape{stack_.vectors->size() / contents().dimensions}) {
      requireShape(stack_.tokens->place(), shape, shapeOfRows(), "stored row");
    }
  }

  Stack stack_;
  /// From each set's first row to its last.
  std::vector<Run> extents_;
  /// Empty where tokens lie as the rows do.
  std::vector<std::int64_t> firstTokens_;
};

}  // namespace

std::unique_ptr<Layout> oneArrayLayout(Stack stack, bool keepPadding, const Progress& progress) {
  return std::make_unique<StackedLayout>(std::move(stack), keepPadding, progress);
}

}  // namespace coppice
