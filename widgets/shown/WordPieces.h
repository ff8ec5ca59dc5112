#pragma once

#include <QStringList>
#include <vector>

namespace coppice {

/// A token as a reader sees it, without its tokeniser's marks.
struct WordPiece {
  QString text;
  bool joinsPrevious = false;
  bool endsLine = false;
};

/// Reads WordPiece's `##ing`, SentencePiece's `▁the`, byte-level BPE's `Ġthe`, and decoded tokens such as ` the`.
[[nodiscard]] std::vector<WordPiece> wordPieces(const QStringList& tokens);

/// The pieces as running text.
[[nodiscard]] QString joinedText(const std::vector<WordPiece>& pieces);

}  // namespace coppice
