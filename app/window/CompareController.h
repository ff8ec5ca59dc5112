#pragma once

#include "compare/Comparer.h"

class QAction;

namespace coppice {

class ComparePanel;
class CompareView;
class MainWindow;

/// The Compare menu, and the ties between the comparer and the views. It is a child of the window.
class CompareController : public QObject {
  Q_OBJECT

public:
  explicit CompareController(MainWindow& window);

  [[nodiscard]] Comparer& comparer() { return comparer_; }
  /// Loads the trees as soon as a file has opened.
  void loadWithNextFile(const std::filesystem::path& trees);

private:
  void addActions();
  void connectViews();
  void askForTrees();
  void askForPython();
  void askAndSaveCsv();
  void showTrees(const QStringList& warnings);
  void showComparison(bool on);
  void showVerdicts();
  void showCaptions();

  MainWindow& window_;
  Comparer comparer_;
  CompareView* view_;
  ComparePanel* panel_;
  QAction* toggle_ = nullptr;
};

}  // namespace coppice
