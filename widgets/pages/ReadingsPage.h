#pragma once

#include "widgets/pages/CentredPage.h"
#include "widgets/pages/ChoiceList.h"

namespace coppice {

class ElidedLabel;

/// Asks which of a file's arrays holds the vectors.
class ReadingsPage : public CentredPage {
  Q_OBJECT

public:
  explicit ReadingsPage(QWidget* parent = nullptr);

  /// Each reading is a dataset's path and its shape.
  void offer(const QString& fileName, const std::vector<Choice>& readings);

signals:
  void chosen(int index);
  void dismissed();

private:
  ElidedLabel* explanation_;
  ChoiceList* readings_;
};

}  // namespace coppice
