#include "jobs/OpenQueries.h"

#include <QRegularExpression>

#include "pipeline/OpenSearch.h"
#include "widgets/shown/WordPieces.h"
#include "widgets/theme/Wording.h"

namespace coppice {
namespace {

bool isMarker(const QString& token) {
  static const QRegularExpression marker(
      R"(\A(\[(CLS|SEP|MASK|PAD|Q|unused\d+)\] ?|<(/?s|pad|mask|bos|eos|\|\w+\|)>)\z)");
  return marker.match(token).hasMatch();
}

void addQuery(OpenedQueries& opened, const Source& queries, SetIndex query) {
  const QStringList stored = textsOf(queries.tokens(query));
  const std::vector<WordPiece> pieces = wordPieces(stored);
  std::vector<WordPiece> words;
  std::vector<QueryToken>& tokens = opened.tokens.emplace_back(queries.rows(query));
  for (qsizetype row = 0; row < std::ssize(tokens); ++row) {
    if (row >= stored.size()) {
      tokens[row].label = u'#' + QString::number(row);
      continue;
    }
    tokens[row] = {labelOf(pieces[row], stored[row]), isMarker(stored[row])};
    if (!tokens[row].isMarker) words.push_back(pieces[row]);
  }
  const QString name = QString::fromStdString(queries.name(query));
  opened.listed.push_back({name, words.empty() ? "query " + name : joinedText(words).trimmed()});
}

/// As in the command, the options that the documents were read with hold for the queries too.
Source sourceOfQueries(const Source& documents, const std::filesystem::path& path, const Progress& progress) try {
  const InputOptions& like = documents.origin().options;
  return Source(
      path,
      {.keepPadding = like.keepPadding, .transpose = like.transpose, .layer = like.layer, .bfloat16 = like.bfloat16},
      progress);
} catch (const AmbiguousInput&) {
  throw Error(
      "{} can be read in several ways. Save the queries in a file of their own, or use coppice-cli score with "
      "--query-dataset.",
      path.string());
}

}  // namespace

QueriesPtr openQueries(const Source& documents, const QueryFiles& files, const Progress& progress) {
  const Source queries = sourceOfQueries(documents, files.queries, progress);
  auto opened =
      std::make_shared<OpenedQueries>(OpenedQueries{openSearch(documents, queries, files.judgements, progress)});
  for (const InputWarning& warning : queries.warnings()) opened->search.notes.push_back(warning.text);
  for (SetIndex query = 0; query < queries.size(); ++query) {
    progress.throwIfCancelled();
    addQuery(*opened, queries, query);
  }
  return opened;
}

}  // namespace coppice
