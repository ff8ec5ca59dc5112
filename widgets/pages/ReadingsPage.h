#pragma once

#include "widgets/pages/CentredPage.h"
#include "widgets/pages/ChoiceList.h"

namespace coppice {

class ElidedLabel;

/// Asks which of several ways to read a file is meant.
class ReadingsPage : public CentredPage {
  Q_OBJECT

public:
  explicit ReadingsPage(QWidget* parent = nullptr);

  /// Each reading is a dataset's path or an option, and the shape that it gives.
  void offer(const QString& fileName, const std::vector<Choice>& readings);

signals:
  void chosen(int index);
  void dismissed();

private:
  ElidedLabel* explanation_;
  ChoiceList* readings_;
};

}  // namespace coppice
