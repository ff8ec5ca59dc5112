#pragma once

#include <QTableView>

namespace coppice {

class SetModel;

/// Draws the sets as rounded rows, with a bar for each loss and a mark on each set that has a fault or a warning.
class SetRows : public QTableView {
public:
  explicit SetRows(SetModel& model, QWidget* parent = nullptr);

  /// Makes the columns of numbers just wide enough for sets of so many rows.
  void fitColumns(std::int64_t mostRows);
  /// Selects that row alone, whichever keys are down, and lets the next Shift-click extend from it.
  void goToRow(int row);

protected:
  [[nodiscard]] QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index,
                                                                     const QEvent* event) const override;
  void paintEvent(QPaintEvent* event) override;

private:
  bool goingToRow_ = false;
};

}  // namespace coppice
