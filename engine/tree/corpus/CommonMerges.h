#pragma once

#include <functional>
#include <span>
#include <vector>

#include "tree/corpus/Forest.h"

namespace coppice {

/// A token's number in its file's vocabulary.
using TokenId = std::int32_t;

/// Gives a set's tokens, one for each row or else none. They stay valid until the counting ends.
using TokensOfSet = std::function<std::span<const TokenId>(SetIndex)>;

/// Says whether it is no news that two tokens merge, as with two forms of one word.
using DullPairTest = std::function<bool(TokenId, TokenId)>;

/// Two different tokens that a cut puts into one cluster.
struct CommonMerge {
  TokenId first = 0;
  TokenId second = 0;
  /// In how many sets it does so.
  std::int64_t sets = 0;
  /// The pair is dull, or one of the two is a common word: it stands in more than a third of the sets.
  bool isMinor = false;
  /// A row of the smallest cluster that holds both.
  SetIndex exampleSet = 0;
  std::int32_t exampleRow = 0;
};

struct CommonMerges {
  /// Minor pairs come after the others. Within each part, the pairs that merge in the most sets come first.
  std::vector<CommonMerge> pairs;
  /// How many sets were looked at, of how many with a tree. A large corpus is sampled evenly.
  std::int64_t setsCounted = 0;
  std::int64_t sets = 0;
};

struct MergeLimits {
  /// Of each part of the list.
  std::int64_t pairs = 200;
  /// Beyond so many rows, only every second set is counted, or every third, and so on.
  std::int64_t rows = 1'000'000;
  /// A cluster of more different tokens says little about any two of them, and is passed over.
  std::int32_t tokensInCluster = 24;
};

[[nodiscard]] CommonMerges commonMerges(const Forest& forest, const CutRule& rule, const TokensOfSet& tokensOf,
                                        const DullPairTest& isDull, const MergeLimits& limits = {});

/// The tokens that share a cluster with any of these rows, each once. The rows' own tokens are left out.
[[nodiscard]] std::vector<TokenId> partnersOf(const SetResult& result, const CutRule& rule,
                                              std::span<const TokenId> tokens, std::span<const std::int32_t> rows);

}  // namespace coppice
