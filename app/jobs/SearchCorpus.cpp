#include "jobs/SearchCorpus.h"

#include <QDeadlineTimer>
#include <algorithm>
#include <numeric>

namespace coppice {
namespace {

class Phrase {
public:
  Phrase(const QString& text, const TokenIndex& index) : text_(text.simplified().toCaseFolded()), index_(index) {}

  /// Appends the rows of every match in a set, and returns the number of matches.
  std::int32_t find(std::span<const TokenId> tokens, std::vector<std::int32_t>& rows) {
    while (std::ssize(canStart_) < index_.size()) {
      const TokenIndex::Token& token = index_[static_cast<TokenId>(canStart_.size())];
      canStart_.push_back(token.stored == text_ || (!token.spelling.isEmpty() && text_.startsWith(token.spelling)));
    }
    std::int32_t matches = 0;
    for (std::int32_t row = 0; row < std::ssize(tokens); ++row) {
      if (!canStart_[tokens[row]]) continue;
      const std::int32_t length = lengthOfMatch(tokens.subspan(row));
      for (std::int32_t offset = 0; offset < length; ++offset) rows.push_back(row + offset);
      if (length > 0) ++matches;
    }
    return matches;
  }

private:
  /// How many of the first tokens spell the text, or 0.
  [[nodiscard]] std::int32_t lengthOfMatch(std::span<const TokenId> tokens) const {
    if (index_[tokens.front()].stored == text_) return 1;
    qsizetype at = 0;
    for (std::int32_t used = 0; used < std::ssize(tokens); ++used) {
      const TokenIndex::Token& token = index_[tokens[used]];
      // "with in" does not spell "within".
      const bool isInsideWord = at > 0 && text_[at - 1].isLetterOrNumber() && text_[at].isLetterOrNumber();
      if (isInsideWord && !token.continuesWord) return 0;
      if (text_[at] == u' ') ++at;
      if (!QStringView(text_).sliced(at).startsWith(token.spelling)) return 0;
      at += token.spelling.size();
      if (at == text_.size()) return used + 1;
    }
    return 0;
  }

  QString text_;
  const TokenIndex& index_;
  /// For each token of the vocabulary, whether a match can start with it.
  std::vector<bool> canStart_;
};

/// The list is narrow, so the excerpt starts only one word before the match.
QString excerptAt(std::int32_t row, std::span<const TokenId> tokens, const TokenIndex& index) {
  constexpr std::size_t mostTokens = 9;
  std::int32_t first = std::max(0, row - 1);
  while (first > std::max(0, row - 3) && index[tokens[first]].continuesWord) --first;
  return index.textOf(tokens.subspan(first, std::min(mostTokens, tokens.size() - first)));
}

std::vector<Partner> commonestOf(const std::vector<std::int64_t>& setsWith, const TokenIndex& index) {
  constexpr std::ptrdiff_t most = 5;
  std::vector<TokenId> ids(setsWith.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::erase_if(ids, [&](TokenId id) { return setsWith[id] == 0; });
  std::ranges::stable_sort(ids, std::greater{}, [&](TokenId id) { return setsWith[id]; });
  ids.resize(std::min(most, std::ssize(ids)));
  std::vector<Partner> partners;
  for (const TokenId id : ids) partners.push_back({index[id].label, setsWith[id]});
  return partners;
}

}  // namespace

JobRunner::Work searchCorpus(std::shared_ptr<TokenIndex> index, SearchRequest request,
                             std::function<void(const SearchResult&)> found) {
  return [index = std::move(index), request = std::move(request), found = std::move(found)](const Job& job) {
    const Forest& forest = *request.forest;
    Phrase phrase(request.text, *index);
    SearchResult result;
    std::vector<std::int64_t> setsWith;
    std::vector<std::int32_t> rows;
    QDeadlineTimer nextReport(0);
    for (SetIndex set = 0; set < forest.size(); ++set) {
      job.progress().throwIfCancelled();
      const std::span<const TokenId> tokens = index->tokensOf(set);
      rows.clear();
      const std::int32_t matches = phrase.find(tokens, rows);
      if (matches == 0) continue;
      result.hits.push_back({set, rows.front(), matches, excerptAt(rows.front(), tokens, *index)});
      if (forest[set] != nullptr && forest[set]->isGood()) {
        setsWith.resize(index->size());
        for (const TokenId partner : partnersOf(*forest[set], request.rule, tokens, rows)) ++setsWith[partner];
      }
      if (!nextReport.hasExpired()) continue;
      job.deliver([found, result] { found(result); });
      nextReport.setRemainingTime(80);
    }
    result.partners = commonestOf(setsWith, *index);
    result.isComplete = true;
    job.deliver([found, result] { found(result); });
  };
}

}  // namespace coppice
