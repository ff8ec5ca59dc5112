#include "window/MainWindow.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>

#include "widgets/pages/Notice.h"
#include "widgets/pages/ReadingsPage.h"
#include "widgets/pages/WelcomePage.h"
#include "widgets/theme/Wording.h"
#include "widgets/tree/TreeView.h"
#include "window/CompareController.h"
#include "window/Exporter.h"
#include "window/FileDialogs.h"
#include "window/Menus.h"
#include "window/Panels.h"
#include "window/Preferences.h"
#include "window/RetrievalController.h"
#include "window/StatusBar.h"
#include "window/ToolBar.h"

namespace coppice {
namespace {

/// Empty if anything that is being dropped is not a file or folder on this machine.
std::vector<std::filesystem::path> droppedFiles(const QDropEvent& event) {
  std::vector<std::filesystem::path> paths;
  for (const QUrl& url : event.mimeData()->urls()) {
    if (!url.isLocalFile()) return {};
    paths.push_back(pathOf(url.toLocalFile()));
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow(const Settings& settings)
    : explorer_(settings),
      notice_(new Notice),
      pages_(new QStackedWidget),
      welcome_(new WelcomePage),
      readings_(new ReadingsPage),
      panels_(new Panels(explorer_)),
      queriesMenu_(new QMenu(tr("&Queries"), this)),
      compareMenu_(new QMenu(tr("&Compare"), this)),
      exporter_(new Exporter(*this)) {
  setWindowTitle("Coppice");
  setWindowIcon(QIcon(":/icons/coppice.svg"));
  setAcceptDrops(true);
  setMinimumSize(1000, 600);
  for (QWidget* page : std::initializer_list<QWidget*>{welcome_, readings_, panels_}) pages_->addWidget(page);
  auto* body = new QWidget;
  auto* layout = new QVBoxLayout(body);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(pages_, 1);
  // The notice goes below the views. Above them, it would shift the table's rows under the pointer when it appears.
  layout->addWidget(notice_);
  setCentralWidget(body);

  toolBar_ = new ToolBar(explorer_, compareMenu_, exporter_->menu());
  addToolBar(toolBar_);
  setStatusBar(new StatusBar(explorer_));
  retrieval_ = new RetrievalController(*this);
  addMenus(*this);
  new CompareController(*this);
  connectPages();
  connectNotices();
  welcome_->setFocus();

  if (!restoreGeometry(preferences::recall("geometry").toByteArray()))
    resize(usualSize.boundedTo(screen()->availableSize()));
  panels_->restoreLayout(preferences::recall("layout").toByteArray());
  const int heights = preferences::recall("heights", static_cast<int>(HeightScale::Kind::Log)).toInt();
  panels_->tree().setHeights(static_cast<HeightScale::Kind>(std::clamp(heights, 0, 2)));
}

MainWindow::~MainWindow() {
  // A field that loses the focus may call the explorer, which is destroyed before the views. So end any editing now.
  hide();
  preferences::awaitSaving();
}

QString MainWindow::inputName() const {
  return textOf(explorer_.source()->origin().path.stem());
}

void MainWindow::askForFile() {
  askToOpen(this, tr("Open embeddings or trees"), inputFilters(),
            [this](const std::filesystem::path& path) { explorer_.open({path}); });
}

void MainWindow::clearRecentFiles() {
  preferences::clearRecentFiles();
  welcome_->setRecentFiles({});
}

void MainWindow::connectPages() {
  const QStringList recent = preferences::recentFiles();
  welcome_->setRecentFiles(recent);
  connect(welcome_, &WelcomePage::recentChosen, this,
          [this, recent](int row) { explorer_.open({pathOf(recent[row])}); });
  connect(welcome_, &WelcomePage::sampleRequested, this, [this] { explorer_.open({}); });
  connect(welcome_, &WelcomePage::openRequested, this, &MainWindow::askForFile);
  connect(toolBar_, &ToolBar::openRequested, this, &MainWindow::askForFile);
  connect(readings_, &ReadingsPage::chosen, this, [this](int row) { explorer_.open(offers_[row]); });
  connect(readings_, &ReadingsPage::dismissed, this, &MainWindow::showCurrentPage);
  connect(&explorer_, &Explorer::readingsOffered, this, &MainWindow::offerReadings);
  connect(&explorer_, &Explorer::fileChanged, this, &MainWindow::showFile);
}

void MainWindow::connectNotices() {
  connect(&explorer_, &Explorer::failed, notice_,
          [this](const QString& message) { notice_->say(Notice::Tone::Failure, message); });
  connect(&explorer_, &Explorer::treesDropped, notice_, &Notice::clear);
  connect(&explorer_, &Explorer::treesDropped, notice_, [this] {
    const std::optional<Provenance>& stored = explorer_.file().provenance;
    if (!explorer_.engine().stored || !stored || stored->source.modified == explorer_.source()->origin().modified)
      return;
    notice_->say(Notice::Tone::Warning, tr("%1 has been copied or edited since these trees were made from it.")
                                            .arg(textOf(explorer_.source()->path())));
  });
  connect(&explorer_, &Explorer::setShown, notice_, [this] {
    const QString warnings = explorer_.showsCurrentTree() ? explorer_.noteOn(explorer_.currentSet()) : QString();
    notice_->setAside(warnings.isEmpty() ? warnings : tr("This set: %1").arg(warnings));
  });
}

void MainWindow::showFile() {
  const std::filesystem::path& path = explorer_.file().request.path;
  if (!path.empty()) preferences::addRecentFile(textOf(std::filesystem::absolute(path)));
  // A folder's path may end in a slash.
  const std::filesystem::path shown = path.has_filename() ? path : path.parent_path();
  QString name = path.empty() ? tr("Sample") : oneLine(textOf(shown.filename()), 80);
  // In a window title Qt treats "[*]" as a placeholder, unless it is doubled.
  setWindowTitle(tr("%1 – Coppice").arg(name.replace("[*]", "[*][*]")));
  showCurrentPage();
}

void MainWindow::offerReadings(const OpenRequest& request, const std::vector<Candidate>& candidates) {
  std::vector<Choice> choices;
  offers_.clear();
  for (const Candidate& candidate : candidates) {
    choices.push_back({QString::fromStdString(candidate.label()), QString::fromStdString(candidate.shape)});
    offers_.emplace_back(request).input = candidate.appliedTo(request.input);
  }
  readings_->offer(textOf(request.path.filename()), choices);
  notice_->clear();
  pages_->setCurrentWidget(readings_);
}

void MainWindow::showCurrentPage() {
  pages_->setCurrentWidget(explorer_.source() ? static_cast<QWidget*>(panels_) : welcome_);
  panels_->focusCentre();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (explorer_.exports().isBusy(JobKind::Export)) {
    event->ignore();
    exporter_->quitOnceWritten();
    return;
  }
  QVariantMap kept{{"geometry", saveGeometry()}, {"heights", static_cast<int>(panels_->tree().heights())}};
  if (explorer_.source()) kept["layout"] = panels_->layoutToKeep();
  preferences::remember(kept);
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (droppedFiles(*event).empty()) return;
  // Accepting a move would have the file manager delete the file.
  event->setDropAction(Qt::CopyAction);
  event->accept();
  welcome_->setInviting(true);
}

void MainWindow::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
  welcome_->setInviting(false);
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  welcome_->setInviting(false);
  retrieval_->openDropped(droppedFiles(*event), childAt(event->position().toPoint()));
}

}  // namespace coppice
