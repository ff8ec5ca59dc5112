#pragma once

#include <QMainWindow>

#include "app/state/Explorer.h"

class QStackedWidget;
class QToolButton;

namespace coppice {

class Notice;
class Panels;
class ReadingsPage;
class ToolBar;
class WelcomePage;

/// Assembles the window around one explorer.
class MainWindow : public QMainWindow {
  Q_OBJECT

public:
  explicit MainWindow(const Settings& settings = {});
  ~MainWindow() override;

  [[nodiscard]] Explorer& explorer() { return explorer_; }
  [[nodiscard]] Panels& panels() const { return *panels_; }
  /// The strip above the views, for errors and news.
  [[nodiscard]] Notice& notice() const { return *notice_; }
  [[nodiscard]] QMenu& compareMenu() const { return *compareMenu_; }
  [[nodiscard]] QToolButton& compareButton() const;

protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  void connectPages();
  void showCurrentPage();

  Explorer explorer_;
  Notice* notice_;
  QStackedWidget* pages_;
  WelcomePage* welcome_;
  ReadingsPage* readings_;
  Panels* panels_;
  ToolBar* toolBar_ = nullptr;
  QMenu* compareMenu_ = nullptr;
};

}  // namespace coppice
