#include "tree/corpus/CommonMerges.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace coppice {
namespace {

/// Two tokens in one number, the smaller in the upper half.
using PairKey = std::uint64_t;

PairKey keyOf(TokenId first, TokenId second) {
  return static_cast<PairKey>(first) << 32U | static_cast<PairKey>(second);
}

template <typename Value>
void sortUnique(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

std::vector<std::int32_t> labelsOf(const SetResult& result, const CutRule& rule) {
  const auto protectedRows = static_cast<std::int32_t>(result.rows - result.tree.leaves);
  return rowLabels(leafLabels(result.tree, cutBy(result.tree, rule)), protectedRows);
}

struct Member {
  std::int32_t label;
  TokenId token;
  std::int32_t row;

  auto operator<=>(const Member&) const = default;
};

/// Calls `visit(key, row, rowsInCluster)` for each pair of different tokens in each cluster.
template <typename Visit>
void forPairs(const SetResult& result, const CutRule& rule, std::span<const TokenId> tokens, std::int32_t mostTokens,
              const Visit& visit) {
  const std::vector<std::int32_t> labels = labelsOf(result, rule);
  std::vector<Member> members;
  for (std::int32_t row = 0; row < std::ssize(tokens); ++row) members.push_back({labels[row], tokens[row], row});
  std::ranges::sort(members);
  for (auto first = members.begin(), end = first; first != members.end(); first = end) {
    end = std::find_if(first, members.end(), [&](const Member& member) { return member.label != first->label; });
    const auto last = std::unique(first, end, [](const Member& a, const Member& b) { return a.token == b.token; });
    if (last - first > mostTokens) continue;
    for (auto one = first; one != last; ++one) {
      for (auto other = one + 1; other != last; ++other) visit(keyOf(one->token, other->token), one->row, end - first);
    }
  }
}

std::vector<SetIndex> sampleOf(const Forest& forest, std::int64_t mostRows) {
  std::vector<SetIndex> sets;
  std::int64_t rows = 0;
  for (SetIndex set = 0; set < forest.size(); ++set) {
    if (forest[set] == nullptr || !forest[set]->isGood()) continue;
    sets.push_back(set);
    rows += forest[set]->rows;
  }
  const std::int64_t stride = std::max<std::int64_t>(1, (rows + mostRows - 1) / mostRows);
  std::vector<SetIndex> sample;
  for (std::int64_t index = 0; index < std::ssize(sets); index += stride) sample.push_back(sets[index]);
  return sample;
}

/// `keys` has a pair once for each set that merges it, and `setsWith` counts the sets that hold each token.
std::vector<CommonMerge> ranked(std::vector<PairKey> keys, const std::vector<std::int64_t>& setsWith, std::int64_t sets,
                                const DullPairTest& isDull, std::int64_t most) {
  std::ranges::sort(keys);
  std::array<std::vector<CommonMerge>, 2> parts;
  for (auto key = keys.begin(), end = key; key != keys.end(); key = end) {
    end = std::find_if(key, keys.end(), [&](PairKey other) { return other != *key; });
    CommonMerge pair{static_cast<TokenId>(*key >> 32U), static_cast<TokenId>(*key), end - key};
    pair.isMinor = 3 * std::max(setsWith[pair.first], setsWith[pair.second]) > sets || isDull(pair.first, pair.second);
    parts[pair.isMinor ? 1 : 0].push_back(pair);
  }
  std::vector<CommonMerge> pairs;
  for (std::vector<CommonMerge>& part : parts) {
    const auto end = part.begin() + std::min(most, std::ssize(part));
    std::ranges::partial_sort(part, end, {},
                              [](const CommonMerge& pair) { return std::tuple(-pair.sets, pair.first, pair.second); });
    pairs.insert(pairs.end(), part.begin(), end);
  }
  return pairs;
}

}  // namespace

CommonMerges commonMerges(const Forest& forest, const CutRule& rule, const TokensOfSet& tokensOf,
                          const DullPairTest& isDull, const MergeLimits& limits) {
  const std::vector<SetIndex> sample = sampleOf(forest, limits.rows);
  std::vector<PairKey> keys;
  std::vector<std::int64_t> setsWith;
  for (const SetIndex set : sample) {
    const std::span<const TokenId> tokens = tokensOf(set);
    std::vector<TokenId> different(tokens.begin(), tokens.end());
    sortUnique(different);
    if (!different.empty() && different.back() >= std::ssize(setsWith)) setsWith.resize(different.back() + 1);
    for (const TokenId token : different) ++setsWith[token];

    std::vector<PairKey> own;
    forPairs(*forest[set], rule, tokens, limits.tokensInCluster, [&](PairKey key, auto...) { own.push_back(key); });
    sortUnique(own);
    keys.insert(keys.end(), own.begin(), own.end());
  }
  CommonMerges found{ranked(std::move(keys), setsWith, std::ssize(sample), isDull, limits.pairs), std::ssize(sample),
                     forest.finished() - forest.bad()};

  // Examples are looked for only now, since there are millions of pairs and few are listed.
  struct Example {
    CommonMerge* pair;
    std::int64_t rowsInCluster = 0;
  };
  std::unordered_map<PairKey, Example> examples;
  for (CommonMerge& pair : found.pairs) examples.emplace(keyOf(pair.first, pair.second), Example{&pair});
  for (const SetIndex set : sample) {
    const auto consider = [&](PairKey key, std::int32_t row, std::int64_t rowsInCluster) {
      const auto listed = examples.find(key);
      if (listed == examples.end()) return;
      Example& example = listed->second;
      if (example.rowsInCluster != 0 && example.rowsInCluster <= rowsInCluster) return;
      example.rowsInCluster = rowsInCluster;
      example.pair->exampleSet = set;
      example.pair->exampleRow = row;
    };
    forPairs(*forest[set], rule, tokensOf(set), limits.tokensInCluster, consider);
  }
  return found;
}

std::vector<TokenId> partnersOf(const SetResult& result, const CutRule& rule, std::span<const TokenId> tokens,
                                std::span<const std::int32_t> rows) {
  const std::vector<std::int32_t> labels = labelsOf(result, rule);
  std::vector<bool> isAskedFor(labels.size());
  std::vector<TokenId> own;
  for (const std::int32_t row : rows) {
    isAskedFor[labels[row]] = true;
    own.push_back(tokens[row]);
  }
  sortUnique(own);
  std::vector<TokenId> partners;
  for (std::size_t row = 0; row < tokens.size(); ++row) {
    if (isAskedFor[labels[row]] && !std::ranges::binary_search(own, tokens[row])) partners.push_back(tokens[row]);
  }
  sortUnique(partners);
  return partners;
}

}  // namespace coppice
