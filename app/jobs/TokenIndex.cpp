#include "jobs/TokenIndex.h"

#include <algorithm>

#include "widgets/shown/WordPieces.h"
#include "widgets/theme/Wording.h"

namespace coppice {
namespace {

/// Enough to read quickly, and few enough that the first hits of a search come at once.
constexpr SetIndex setsInBlock = 256;

TokenIndex::Token describe(const QString& stored, const WordPiece& piece) {
  const QString text = piece.text.trimmed();
  const QString label = text.isEmpty() ? "␣" : oneLine(stored.startsWith("##") && text != stored ? u'‑' + text : text);
  return {label, stored.toCaseFolded(), text.toCaseFolded(), piece.joinsPrevious};
}

}  // namespace

TokenIndex::TokenIndex(std::shared_ptr<const Source> source)
    : source_(std::move(source)), blocks_(source_->size() / setsInBlock + 1) {}

std::span<const TokenId> TokenIndex::tokensOf(SetIndex set) {
  Block& block = blocks_[set / setsInBlock];
  const SetIndex place = set % setsInBlock;
  if (block.offsets.empty()) block = read(set - place, std::min(set - place + setsInBlock, source_->size()));
  return std::span(block.tokens).subspan(block.offsets[place], block.offsets[place + 1] - block.offsets[place]);
}

TokenIndex::Block TokenIndex::read(SetIndex first, SetIndex end) {
  Block block{.offsets = {0}};
  while (first < end) {
    SetIndex tooLarge = first;
    while (tooLarge < end && source_->rows(tooLarge) <= maxRows) ++tooLarge;
    if (tooLarge > first) {
      for (const std::vector<std::string>& tokens : source_->tokens(first, tooLarge - first)) append(tokens, block);
    }
    if (tooLarge < end) append({}, block);
    first = tooLarge + 1;
  }
  block.tokens.shrink_to_fit();
  return block;
}

void TokenIndex::append(const std::vector<std::string>& tokens, Block& block) {
  // A token is read among its neighbours, since only they tell which tokeniser's marks are in use.
  QStringList stored;
  std::vector<WordPiece> pieces;
  for (qsizetype row = 0; row < std::ssize(tokens); ++row) {
    const auto [entry, isNew] = ids_.try_emplace(tokens[row], size());
    block.tokens.push_back(entry->second);
    if (!isNew) continue;
    if (pieces.empty()) {
      for (const std::string& token : tokens) stored << QString::fromStdString(token);
      pieces = wordPieces(stored);
    }
    vocabulary_.push_back(describe(stored[row], pieces[row]));
  }
  block.offsets.push_back(std::ssize(block.tokens));
}

}  // namespace coppice
