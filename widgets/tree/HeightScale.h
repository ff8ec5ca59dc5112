#pragma once

#include <QString>
#include <cstdint>
#include <vector>

#include "tree/Linkage.h"

namespace coppice {

/// Maps a tree's heights to levels, from 0 at the leaves to 1 at the root.
class HeightScale {
public:
  enum class Kind : std::uint8_t { Linear, Log, Rank };

  HeightScale() = default;
  HeightScale(const Linkage& tree, Kind kind);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] double levelOf(double height) const;
  [[nodiscard]] double heightAt(double level) const;
  /// Round heights for an axis, at least `gap` levels apart, from 0 up.
  [[nodiscard]] std::vector<double> ticks(double gap) const;

private:
  Kind kind_ = Kind::Linear;
  double top_ = 1;
  double knee_ = 1;               ///< The c of `log(1 + h/c)`.
  std::vector<double> distinct_;  ///< For ranks: 0 and each different height.
};

/// "Log heights".
[[nodiscard]] QString nameOf(HeightScale::Kind kind);
[[nodiscard]] HeightScale::Kind nextAfter(HeightScale::Kind kind);

}  // namespace coppice
