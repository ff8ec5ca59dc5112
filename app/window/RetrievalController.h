#pragma once

#include "state/QueryStudy.h"

namespace coppice {

class MainWindow;

/// The Queries menu, and the opening of queries and judgements. It owns their state, and is a child of the window.
class RetrievalController : public QObject {
  Q_OBJECT

public:
  explicit RetrievalController(MainWindow& window);

  [[nodiscard]] Scoring& scoring() { return scoring_; }
  [[nodiscard]] QueryStudy& study() { return study_; }
  /// Opens what was dropped on the window: embeddings, queries and judgements, or some of these. Files are told apart
  /// by their names, and whatever lands on the Quality tab or the Queries tab is not taken for documents.
  void openDropped(const std::vector<std::filesystem::path>& paths, const QWidget* target);

private:
  void addFileActions();
  /// Judgements without queries are for the queries that are open.
  void open(QueryFiles files);
  void offerReadings(const QueryFiles& files, const std::vector<Candidate>& candidates);
  void greetQueries();

  MainWindow& window_;
  Scoring scoring_;
  QueryStudy study_;
};

}  // namespace coppice
