#pragma once

#include <QWidget>
#include <functional>

class QLabel;
class QTableView;

namespace coppice {

/// One row of a `FindingList`. Its text is plain, and on one line.
struct Finding {
  QString title;
  std::int64_t count = 0;
  /// Follows the title, as far as there is room.
  QString detail;
  /// Drawn in muted ink.
  bool isMinor = false;
};

/// What was found across the corpus: a sentence or two, and under them rows with a count and a bar each.
/// Its children are named `name` + "Summary" and `name` + "Rows".
class FindingList : public QWidget {
  Q_OBJECT

public:
  explicit FindingList(const QString& name, QWidget* parent = nullptr);

  void setSummary(const QString& summary);
  /// `findingAt` is asked only for the rows in view. `largest` is the count that fills a bar.
  void setFindings(int rows, std::int64_t largest, std::function<Finding(int)> findingAt);
  void clear();
  /// Dims all rows until the next findings, to show that they are of an earlier cut.
  void markStale();

signals:
  /// By a click, or by the Up and Down keys.
  void rowChosen(int row);
  void visibilityChanged();

protected:
  void showEvent(QShowEvent* /*event*/) override { emit visibilityChanged(); }
  void hideEvent(QHideEvent* /*event*/) override { emit visibilityChanged(); }
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  class Model;
  class Delegate;

  void choose(int row);

  QLabel* summary_;
  Model* model_;
  QTableView* table_;
};

}  // namespace coppice
