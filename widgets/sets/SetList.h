#pragma once

#include <QString>
#include <cstdint>
#include <string>
#include <vector>

namespace coppice {

/// What is known of a file's sets as soon as it opens. The lists run in step.
struct SetList {
  std::vector<std::string> names;
  std::vector<std::int64_t> rows;
};

/// What the cut does to one set.
struct SetFigures {
  enum class State : std::uint8_t { Waiting, Good, Warned, Bad };

  State state = State::Waiting;
  /// Its clusters and its protected rows.
  std::int32_t kept = 0;
  float loss = 0;

  [[nodiscard]] bool hasTree() const { return state == State::Good || state == State::Warned; }
};

/// A set's cell in the verdict column, which sorts by tone.
struct SetVerdict {
  enum class Tone : std::uint8_t { None, Good, Warning, Danger };

  Tone tone = Tone::None;
  QString word;
};

}  // namespace coppice
