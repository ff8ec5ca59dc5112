#pragma once

#include <QString>
#include <unordered_map>

#include "io/Source.h"
#include "tree/corpus/CommonMerges.h"

namespace coppice {

/// A file's tokens as numbers, four bytes for each row. Sets are read when they are first asked for, and then kept.
/// Only one thread may use it.
class TokenIndex {
public:
  /// What is known of one token of the vocabulary.
  struct Token {
    /// Without its tokeniser's marks, for showing.
    QString label;
    /// As it stands in running text.
    QString text;
    /// The two forms that a search matches, both case-folded: as stored, and without the tokeniser's marks.
    QString stored;
    QString spelling;
    /// It continues the word before it, as `##ing` does.
    bool continuesWord = false;
    /// Punctuation, a number, a piece from inside a word, or an English word such as "been" that has little meaning.
    bool isSlight = false;
  };

  explicit TokenIndex(std::shared_ptr<const Source> source);

  [[nodiscard]] const std::shared_ptr<const Source>& source() const { return source_; }
  /// Stays valid as long as the index. Empty for a set past the limit of rows.
  [[nodiscard]] std::span<const TokenId> tokensOf(SetIndex set);
  [[nodiscard]] const Token& operator[](TokenId id) const { return vocabulary_[id]; }
  /// Whether either is slight, or both are forms of one word, as "wing" and "wings" are.
  [[nodiscard]] bool isDullPair(TokenId first, TokenId second) const;
  /// The tokens as running text.
  [[nodiscard]] QString textOf(std::span<const TokenId> tokens) const;
  /// The number of different tokens read so far.
  [[nodiscard]] TokenId size() const { return static_cast<TokenId>(vocabulary_.size()); }

private:
  /// A run of sets that are read together.
  struct Block {
    std::vector<TokenId> tokens;
    std::vector<std::int64_t> offsets;
  };

  [[nodiscard]] Block read(SetIndex first, SetIndex end);
  void append(const std::vector<std::string>& tokens, Block& block);

  std::shared_ptr<const Source> source_;
  std::vector<Block> blocks_;
  std::unordered_map<std::string, TokenId> ids_;
  std::vector<Token> vocabulary_;
};

}  // namespace coppice
