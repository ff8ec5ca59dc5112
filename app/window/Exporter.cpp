#include "window/Exporter.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QSaveFile>

#include "cli/Options.h"
#include "widgets/pages/Notice.h"
#include "widgets/sets/SetTable.h"
#include "widgets/theme/Wording.h"
#include "widgets/tree/TreeView.h"
#include "window/FileDialogs.h"
#include "window/MainWindow.h"
#include "window/Panels.h"

namespace coppice {
namespace {

QString quotedForShell(QString word) {
  static const QRegularExpression harmless(R"(\A[A-Za-z0-9_./=+,:@-]+\z)");
  return harmless.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'";
}

JobRunner::Work writeSets(const Explorer& explorer, std::vector<SetIndex> sets, const ExportJob& what, Notice& notice) {
  return
      [source = explorer.source(), forest = explorer.forest(), sets = std::move(sets), what, &notice](const Job& job) {
        std::vector<SetTree> trees;
        for (const SetIndex set : sets) {
          if ((*forest)[set]->isGood()) trees.push_back({set, &(*forest)[set]->tree});
        }
        if (trees.empty()) throw Error("{} was not written: none of these sets has a tree.", what.output.path.string());
        exportTrees(*source, trees, what, job.progress());

        const auto bad = std::ssize(sets) - std::ssize(trees);
        QString news = Exporter::tr("Wrote %1 to %2").arg(counted(std::ssize(trees), "set"), textOf(what.output.path));
        if (bad > 0) news += Exporter::tr(", leaving out %1").arg(counted(bad, "bad set"));
        job.deliver([=, &notice] { notice.say(bad > 0 ? Notice::Tone::Warning : Notice::Tone::Done, news); });
      };
}

}  // namespace

Exporter::Exporter(MainWindow& window) : QObject(&window), window_(window), menu_(new QMenu(tr("&Export"), &window)) {
  addKind({OutputFormat::TreesHdf5, tr("Trees and labels as HDF5"), "-trees.h5"});
  addKind({OutputFormat::TreesCsv, tr("Trees as CSV"), "-trees.csv"});
  addKind({OutputFormat::LabelsCsv, tr("Labels as CSV"), "-labels.csv"});
  QMenu* pooled = addKind({OutputFormat::PooledHdf5, tr("Pooled vectors as HDF5"), "-pooled.h5"});
  pooled->addSeparator();
  normalize_ = pooled->addAction(tr("Scale to length 1"));
  normalize_->setCheckable(true);

  menu_->addSeparator();
  menu_->addAction(tr("Save the tree as a picture…"), QKeySequence("Ctrl+S"), this, &Exporter::askAndSavePicture);
  menu_->addSeparator();
  menu_->addAction(tr("Copy as command: link"), QKeySequence("Ctrl+L"), this,
                   [this] { copyCommand("link", "-trees.h5"); });
  menu_->addAction(tr("Copy as command: pool"), this, [this] { copyCommand("pool", "-pooled.h5"); });
}

QMenu* Exporter::addKind(const Kind& kind) {
  QMenu* menu = menu_->addMenu(kind.title);
  menu->setToolTipsVisible(true);
  const std::array scopes{std::pair{Scope::Current, tr("This set…")}, std::pair{Scope::Selected, tr("Selected sets…")},
                          std::pair{Scope::All, tr("All sets…")}};
  for (const auto& [which, title] : scopes) {
    QAction* action = menu->addAction(title, this, [this, kind, scope = which] { askAndExport(kind, scope); });
    // A second export would overtake the first.
    connect(menu, &QMenu::aboutToShow, action, [this, action, scope = which] {
      action->setEnabled(!setsIn(scope).empty() && !window_.explorer().jobs().isBusy(JobKind::Export));
      action->setToolTip(action->isEnabled() ? QString() : tr("Once these sets are linked and no export is running"));
    });
  }
  return menu;
}

std::vector<SetIndex> Exporter::setsIn(Scope scope) const {
  const Explorer& explorer = window_.explorer();
  const Forest& forest = *explorer.forest();
  if (forest.size() == 0) return {};
  std::vector<SetIndex> sets{explorer.currentSet()};
  if (scope == Scope::Selected) sets = window_.panels().sets().selectedSets();
  if (scope == Scope::All) sets = setRange(0, forest.size());
  if (std::ranges::any_of(sets, [&](SetIndex set) { return forest[set] == nullptr; })) return {};
  return sets;
}

QString Exporter::inputName() const {
  return textOf(window_.explorer().source()->path().stem());
}

void Exporter::askAndExport(const Kind& kind, Scope scope) {
  const QString filter = kind.ending.endsWith(".h5") ? tr("HDF5 files (*.h5 *.hdf5)") : tr("CSV files (*.csv)");
  askToSave(&window_, kind.title, filter, inputName() + kind.ending, [=, this](const std::filesystem::path& path) {
    Explorer& explorer = window_.explorer();
    const ExportJob what{{kind.format, path, normalize_->isChecked()},
                         explorer.settings().recipe,
                         explorer.settings().cut,
                         explorer.engine().status.name};
    explorer.jobs().start(JobKind::Export, tr("Exporting"), writeSets(explorer, setsIn(scope), what, window_.notice()));
  });
}

void Exporter::askAndSavePicture() {
  const QString filters = tr("PNG picture (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)");
  const QString suggested = inputName() + "-tree.png";
  askToSave(&window_, tr("Save the tree"), filters, suggested, [this](const std::filesystem::path& path) {
    QSaveFile file(textOf(path));
    const QString format = QFileInfo(file.fileName()).suffix().toLower();
    const bool isKnown = QStringList{"png", "svg", "pdf"}.contains(format);
    if (isKnown && file.open(QIODevice::WriteOnly) && window_.panels().centre().picture().write(file, format) &&
        file.commit()) {
      window_.notice().say(Notice::Tone::Done, tr("Wrote the tree to %1").arg(file.fileName()));
      return;
    }
    const QString cause = isKnown ? file.errorString() : tr("a picture's name ends in .png, .svg or .pdf");
    window_.notice().say(Notice::Tone::Failure, tr("%1 was not written: %2").arg(file.fileName(), cause));
  });
}

void Exporter::quitOnceWritten() {
  JobRunner& jobs = window_.explorer().jobs();
  auto* question = new QMessageBox(&window_);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setWindowTitle(tr("Still exporting"));
  question->setText(tr("Coppice will quit as soon as the export is written."));
  question->setDefaultButton(question->addButton(tr("Stay"), QMessageBox::RejectRole));
  connect(question->addButton(tr("Quit without it"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
          [this, &jobs] {
            jobs.cancel(JobKind::Export);
            window_.close();
          });
  // The window stays, so that the cause can be read.
  connect(&jobs, &JobRunner::failed, question, [question](JobKind kind) {
    if (kind == JobKind::Export) question->close();
  });
  connect(&jobs, &JobRunner::activityChanged, question, [this, &jobs, question] {
    if (!question->isVisible() || jobs.isBusy(JobKind::Export)) return;
    question->close();
    window_.close();
  });
  question->open();
}

void Exporter::copyCommand(const QString& command, const QString& ending) {
  const Explorer& explorer = window_.explorer();
  Settings settings = explorer.settings();
  settings.skipBad = settings.skipBad || explorer.forest()->bad() > 0;
  QStringList words{"coppice-cli", command, textOf(explorer.source()->origin().path), "-o",
                    "./" + inputName() + ending};
  for (const std::string& argument : argumentsOf(settings)) words << QString::fromStdString(argument);
  if (command == "pool" && normalize_->isChecked()) words << "--normalize";
  std::ranges::transform(words, words.begin(), quotedForShell);
  QGuiApplication::clipboard()->setText(words.join(' '));
  window_.notice().say(Notice::Tone::Done, tr("Copied: %1").arg(words.join(' ')));
}

}  // namespace coppice
