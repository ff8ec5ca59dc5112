#pragma once

#include <QWidget>
#include <vector>

namespace coppice {

struct Choice {
  QString title;
  QString detail;
};

/// A column of wide buttons, each with a title and a quieter detail. Both are shown as plain text.
class ChoiceList : public QWidget {
  Q_OBJECT

public:
  explicit ChoiceList(QWidget* parent = nullptr);

  void setChoices(const std::vector<Choice>& choices);

signals:
  void chosen(int index);
};

}  // namespace coppice
