#pragma once

#include <QStringList>

#include "widgets/pages/CentredPage.h"

class QLabel;

namespace coppice {

class ChoiceList;

/// What shows while no file is open: a place to drop one, Open, the sample and the recent files.
class WelcomePage : public CentredPage {
  Q_OBJECT

public:
  explicit WelcomePage(QWidget* parent = nullptr);

  void setRecentFiles(const QStringList& paths);
  /// Lights the drop target while a file is held over the window.
  void setInviting(bool inviting);

signals:
  void openRequested();
  void sampleRequested();
  void recentChosen(int index);

private:
  QLayout* makeButtons();

  QWidget* target_;
  QLabel* recentTitle_;
  ChoiceList* recent_;
};

}  // namespace coppice
