#include "window/Menus.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMenuBar>
#include <QMessageBox>

#include "state/History.h"
#include "widgets/clusters/ClusterList.h"
#include "widgets/content/ContentView.h"
#include "widgets/cut/BudgetDialog.h"
#include "widgets/cut/CutBar.h"
#include "widgets/pages/Notice.h"
#include "widgets/sets/SetTable.h"
#include "widgets/theme/Wording.h"
#include "widgets/tree/TreeView.h"
#include "window/ChoiceKeeper.h"
#include "window/CorpusController.h"
#include "window/Exporter.h"
#include "window/FileDialogs.h"
#include "window/MainWindow.h"
#include "window/Manual.h"
#include "window/Panels.h"
#include "window/Preferences.h"
#include "window/ReadingController.h"
#include "window/ToolBar.h"
#include "window/UnderTreeController.h"

namespace coppice {
namespace {

class Menus {
  Q_DECLARE_TR_FUNCTIONS(Menus)

public:
  explicit Menus(MainWindow& window) : window_(&window), explorer_(&window.explorer()), panels_(&window.panels()) {}

  void addFile() const {
    QMenu* menu = window_->menuBar()->addMenu(tr("&File"));
    menu->addAction(tr("&Open…"), QKeySequence("Ctrl+O"), window_, &MainWindow::askForFile);
    menu->addAction(tr("Open a &folder…"), window_, [*this] {
      askForFolder(window_, tr("Open a folder of embeddings"),
                   [*this](const std::filesystem::path& path) { explorer_->open({path}); });
    });
    menu->addAction(tr("Open the &sample"), window_, [*this] { explorer_->open({}); });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    QObject::connect(recent, &QMenu::aboutToShow, window_, [*this, recent] { listRecentFiles(*recent); });
    new ReadingController(*window_, *menu);
    menu->addSeparator();
    QMenu* exportMenu = window_->exporter().menu();
    menu->addMenu(exportMenu);
    for (QAction* action : exportMenu->actions()) enableWithFile(action);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), window_, &QWidget::close);
  }

  void addEdit() const {
    QMenu* menu = window_->menuBar()->addMenu(tr("&Edit"));
    addHistory(menu);
    menu->addSeparator();
    add(menu, tr("&Copy the selected rows"), "Ctrl+C", [*this] { panels_->content().copy(); });
    add(menu, tr("Copy the &tree as a picture"), "Ctrl+Shift+C",
        [*this] { QApplication::clipboard()->setImage(window_->exporter().pictures().treePicture().image()); });
    menu->addSeparator();
    add(menu, tr("&Search tokens"), "/; Ctrl+F", [*this] { window_->toolBar().focusSearch(); });
    menu->addAction(tr("C&lear the selection, or cancel"), Qt::Key_Escape, window_, [*this] { escape(); })
        ->setAutoRepeat(false);
  }

  void addView() const {
    QMenu* menu = window_->menuBar()->addMenu(tr("&View"));
    TreeView* tree = &panels_->tree();
    add(menu, tr("&Fit the tree"), "F", [*this] { panels_->centre().fit(); });
    add(menu, tr("Zoom &in"), "+; =", [*this] { panels_->centre().zoomBy(1.5); });
    add(menu, tr("Zoom &out"), "-", [*this] { panels_->centre().zoomBy(1 / 1.5); });
    add(menu, tr("&Zoom to the selection"), "Z", [*this] {
      if (explorer_->highlight().pinned != noNode) panels_->centre().zoomTo(explorer_->highlight().pinned);
    });
    add(menu, tr("Linear, log or rank &heights"), "L", [tree] { tree->setHeights(nextAfter(tree->heights())); });
    new UnderTreeController(*window_, *menu);
    new CorpusController(*window_, *menu);
    add(menu, tr("Largest or loosest &clusters first"), "O", [*this] { panels_->clusters().toggleOrder(); });
    menu->addSeparator();
    add(menu, tr("&Previous set"), "PgUp", [*this] { panels_->sets().step(-1); });
    add(menu, tr("&Next set"), "PgDown", [*this] { panels_->sets().step(1); });
    add(menu, tr("&Worst set"), "W", [*this] { explorer_->showWorstSet(); });
    add(menu, tr("&Sort sets worst first"), "Shift+W", [*this] { panels_->sets().sortWorstFirst(); });
    menu->addSeparator();
    QMenu* docks = menu->addMenu(tr("Pane&ls"));
    docks->addActions(panels_->dockToggles());
    docks->addSeparator();
    docks->addAction(tr("&Reset the layout"), panels_, &Panels::resetLayout);
    enableWithFile(docks->menuAction());

    QAction* dark = menu->addAction(tr("&Dark theme"), QKeySequence("Ctrl+D"), window_, [](bool isDark) {
      applyTheme(isDark ? Theme::Mode::Dark : Theme::Mode::Light);
      preferences::setThemeMode(theme().mode);
    });
    dark->setCheckable(true);
    dark->setChecked(theme().mode == Theme::Mode::Dark);
  }

  void addCut() const {
    QMenu* menu = window_->menuBar()->addMenu(tr("Cu&t"));
    add(menu, tr("One cluster &fewer"), "Left", [*this] { explorer_->stepClusters(-1); });
    add(menu, tr("One cluster &more"), "Right", [*this] { explorer_->stepClusters(1); });
    QMenu* factors = menu->addMenu(tr("&Pool factor"));
    for (int factor = 1; factor <= 9; ++factor) {
      const CutRule rule{CutRule::Kind::PoolFactor, static_cast<double>(factor)};
      add(factors, tr("Pool factor %1").arg(factor), QString::number(factor),
          [*this, rule] { explorer_->setRule(rule); });
    }
    add(menu, tr("Fit a &budget…"), "B", [*this] { askForBudget(); });
    QObject::connect(&panels_->cutBar(), &CutBar::budgetWanted, window_, [*this] { askForBudget(); });
    QObject::connect(explorer_, &Explorer::budgetMet, window_, [*this](const Budget& budget) { announce(budget); });
    menu->addSeparator();
    menu->addMenu(window_->toolBar().poolingMenu());
    menu->addMenu(window_->toolBar().engineMenu());
    add(menu, tr("&Resume linking"), "Ctrl+R", [*this] { explorer_->resume(); });
  }

  void addHelp() const {
    QMenu* menu = window_->menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&Manual"), Qt::Key_F1, window_, [*this] { showManual(window_); });
    menu->addAction(tr("&About Coppice"), window_, [*this] {
      QMessageBox::about(window_, tr("About Coppice"),
                         tr("<h3>Coppice %1</h3><p>A dendrogram explorer for token embeddings.</p>"
                            "<p>It is built on Qt (LGPL-3), QCustomPlot (GPL-3) and HDF5.</p>")
                             .arg(QApplication::applicationVersion()));
    });
  }

private:
  /// Adds an item that needs an open file. `keys` are separated by "; ".
  void add(QMenu* menu, const QString& title, const QString& keys, const std::function<void()>& act) const {
    QAction* action = menu->addAction(title, window_, act);
    action->setShortcuts(QKeySequence::listFromString(keys));
    enableWithFile(action);
  }

  void enableWithFile(QAction* action) const {
    action->setEnabled(false);
    QObject::connect(explorer_, &Explorer::fileChanged, action, [action] { action->setEnabled(true); });
  }

  void addHistory(QMenu* menu) const {
    auto* history = new History(*explorer_, window_);
    QAction* undo = menu->addAction(tr("&Undo"), QKeySequence("Ctrl+Z"), history, &History::undo);
    QAction* redo = menu->addAction(tr("&Redo"), history, &History::redo);
    redo->setShortcuts(QKeySequence::listFromString("Ctrl+Shift+Z; Ctrl+Y"));
    const auto enable = [=] {
      undo->setEnabled(history->canUndo());
      redo->setEnabled(history->canRedo());
    };
    enable();
    QObject::connect(history, &History::changed, window_, enable);
  }

  void askForBudget() const {
    auto* dialog = new BudgetDialog(explorer_->source()->totalRows(), explorer_->bytesPerPooledVector(), window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, window_, [*this, dialog] {
      explorer_->requestBudget(dialog->budget());
      if (explorer_->forest()->isComplete()) return;
      window_->notice().say(Notice::Tone::Done, tr("The cut will move to fit the budget once every set is linked."));
    });
    dialog->open();
  }

  void announce(const Budget& budget) const {
    const QString amount = budget.kind == Budget::Kind::Percent ? QString::fromStdString(textOf(budget))
                                                                : counted(qRound64(budget.value), "vector");
    window_->notice().say(Notice::Tone::Done, tr("To fit a budget of %1, every set is now cut at height %2.")
                                                  .arg(amount, heightText(explorer_->settings().cut.value)));
  }

  void listRecentFiles(QMenu& menu) const {
    menu.clear();
    const QStringList paths = preferences::recentFiles();
    for (const QString& path : paths) {
      menu.addAction(oneLine(path, 160).replace("&", "&&"), window_,
                     [*this, path] { explorer_->open({pathOf(path)}); });
    }
    menu.addSeparator();
    menu.addAction(tr("Clear the list"), window_, &MainWindow::clearRecentFiles)->setEnabled(!paths.isEmpty());
  }

  /// Undoes one thing at a time, the smallest first, so that a stray press does not stop a job.
  void escape() const {
    const QWidget* focused = QApplication::focusWidget();
    const bool wasTyping =
        focused != nullptr && (focused->inherits("QLineEdit") || focused->inherits("QAbstractSpinBox"));
    panels_->focusCentre();
    const bool hadSearch = window_->toolBar().clearSearch();
    if (explorer_->highlight().pinned != noNode) {
      explorer_->pin(noNode);
    } else if (!window_->notice().text().isEmpty()) {
      window_->notice().hide();
    } else if (!wasTyping && !hadSearch) {
      explorer_->cancel();
    }
  }

  MainWindow* window_;
  Explorer* explorer_;
  Panels* panels_;
};

}  // namespace

void addMenus(MainWindow& window) {
  const Menus menus(window);
  new ChoiceKeeper(window.explorer(), &window);
  menus.addFile();
  menus.addEdit();
  menus.addView();
  menus.addCut();
  window.menuBar()->addMenu(&window.queriesMenu());
  window.menuBar()->addMenu(&window.compareMenu());
  menus.addHelp();
}

}  // namespace coppice
