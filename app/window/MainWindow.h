#pragma once

#include <QMainWindow>

#include "state/Explorer.h"

class QStackedWidget;

namespace coppice {

class Exporter;
class Notice;
class Panels;
class ReadingsPage;
class RetrievalController;
class ToolBar;
class WelcomePage;

/// Assembles the window around one explorer.
class MainWindow : public QMainWindow {
  Q_OBJECT

public:
  static constexpr QSize usualSize{1600, 950};

  explicit MainWindow(const Settings& settings = {});
  ~MainWindow() override;

  [[nodiscard]] Explorer& explorer() { return explorer_; }
  [[nodiscard]] Panels& panels() const { return *panels_; }
  /// The strip under the views, for errors and news.
  [[nodiscard]] Notice& notice() const { return *notice_; }
  [[nodiscard]] QMenu& queriesMenu() const { return *queriesMenu_; }
  [[nodiscard]] QMenu& compareMenu() const { return *compareMenu_; }
  [[nodiscard]] Exporter& exporter() const { return *exporter_; }
  [[nodiscard]] ToolBar& toolBar() const { return *toolBar_; }
  [[nodiscard]] RetrievalController& retrieval() const { return *retrieval_; }

  /// The open file's name without its suffix, from which outputs are named.
  [[nodiscard]] QString inputName() const;

  void askForFile();
  void clearRecentFiles();

protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dragLeaveEvent(QDragLeaveEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  void connectPages();
  void connectNotices();
  void showFile();
  void offerReadings(const OpenRequest& request, const std::vector<Candidate>& candidates);
  void showCurrentPage();

  Explorer explorer_;
  Notice* notice_;
  QStackedWidget* pages_;
  WelcomePage* welcome_;
  ReadingsPage* readings_;
  Panels* panels_;
  QMenu* queriesMenu_;
  QMenu* compareMenu_;
  Exporter* exporter_;
  ToolBar* toolBar_ = nullptr;
  RetrievalController* retrieval_ = nullptr;
  /// One for each reading on offer.
  std::vector<OpenRequest> offers_;
};

}  // namespace coppice
