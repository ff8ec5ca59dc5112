#pragma once

#include "core/SetView.h"

namespace coppice {

/// How a cluster's rows become one vector.
struct Pooling {
  static constexpr double mostLengthPower = 2;

  /// Each mean is divided by its length to this power: 0 is the plain mean, and 1 gives length 1. Zero stays zero.
  double lengthPower = 0;
  /// How the vectors are stored. The 16-bit types get the float32 result, rounded to nearest.
  Scalar type = Scalar::Float32;

  bool operator==(const Pooling&) const = default;
};

/// The name in options and messages.
[[nodiscard]] constexpr const char* typeName(Scalar type) {
  if (bytesOf(type) == 2) return type == Scalar::Float16 ? "float16" : "bfloat16";
  return type == Scalar::Float32 ? "float32" : "float64";
}

}  // namespace coppice
