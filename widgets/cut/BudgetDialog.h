#pragma once

#include <QDialog>

#include "tree/corpus/Budget.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace coppice {

/// Asks how much all sets together may keep: a share, a number of vectors, or a size. Its children are named
/// "budgetAmount" and "budgetUnit".
class BudgetDialog : public QDialog {
  Q_OBJECT

public:
  /// The file has `vectors` vectors, and a pooled one takes `bytesPerVector`.
  BudgetDialog(std::int64_t vectors, std::int64_t bytesPerVector, QWidget* parent);

  [[nodiscard]] Budget budget() const;

private:
  void showOutcome();

  std::int64_t vectors_;
  std::int64_t bytesPerVector_;
  QDoubleSpinBox* amount_;
  QComboBox* unit_;
  QLabel* outcome_;
};

}  // namespace coppice
