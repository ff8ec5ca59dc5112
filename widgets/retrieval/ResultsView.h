#pragma once

#include "widgets/retrieval/RankingColumns.h"

class QLabel;

namespace coppice {

class ElidedLabel;

/// The open query's text and figures over its two rankings. Its labels are named "queryText" and "queryFigures", and
/// the button that closes the query is its "aside".
class ResultsView : public QWidget {
  Q_OBJECT

public:
  explicit ResultsView(QWidget* parent = nullptr);

  [[nodiscard]] RankingColumns& columns() const { return *columns_; }
  void setQuery(const QString& text);
  void setFigures(const QString& figures);

signals:
  void closeRequested();

private:
  QLabel* text_;
  ElidedLabel* figures_;
  RankingColumns* columns_;
};

}  // namespace coppice
