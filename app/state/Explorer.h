#pragma once

#include <QObject>
#include <QTimer>

#include "jobs/GrowForest.h"
#include "jobs/JobRunner.h"
#include "jobs/OpenFile.h"
#include "pipeline/SetQueue.h"
#include "pipeline/Settings.h"
#include "tree/corpus/Figures.h"
#include "widgets/shown/ShownCut.h"

namespace coppice {

/// The one owner of the window's state: the file, its trees, the cut and the selection. Views read it and ask it to
/// change. It belongs to the window's thread; what it hands out by shared pointer never changes, and jobs may keep it.
class Explorer : public QObject {
  Q_OBJECT

public:
  explicit Explorer(Settings settings = {});

  [[nodiscard]] JobRunner& jobs() { return jobs_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Null until a file has opened.
  [[nodiscard]] const std::shared_ptr<const Source>& source() const { return file_.source; }
  [[nodiscard]] const OpenedFile& file() const { return file_; }
  [[nodiscard]] const ForestPtr& forest() const { return forest_; }
  [[nodiscard]] const EngineReport& engine() const { return engine_; }
  [[nodiscard]] const CorpusFigures& figures() const { return figures_; }
  /// The set that was asked for. `cut` follows once it has been loaded.
  [[nodiscard]] SetIndex currentSet() const { return current_; }
  /// The cut on show, or null.
  [[nodiscard]] const ShownCutPtr& cut() const { return cut_; }
  /// Whether `cut` is of the current set's tree, and neither a message nor the set before.
  [[nodiscard]] bool showsCurrentTree() const { return showsCurrentTree_; }
  [[nodiscard]] const Highlight& highlight() const { return highlight_; }
  /// A set's fault or its warnings, one on each line.
  [[nodiscard]] QString noteOn(SetIndex set) const;
  /// No job runs or waits, so all that is on show is final.
  [[nodiscard]] bool isSettled() const;
  [[nodiscard]] bool canResume() const { return !forest_->isComplete() && !jobs_.isBusy(JobKind::Link); }

  /// What was open stays open unless this succeeds.
  void open(const OpenRequest& request);
  void setRecipe(const Recipe& recipe);
  void setBackend(BackendChoice backend);
  /// Links the sets that have no tree yet.
  void resume();
  /// Stops the job whose progress is on show.
  void cancel();

  void showSet(SetIndex set);
  void showWorstSet();

  void setRule(const CutRule& rule);
  /// These speak of the set on show, and find the rule that cuts it so.
  void requestClusters(int clusters);
  void stepClusters(int step);
  void requestHeight(double height);
  void carryBy(CutRule::Kind kind);

  void hover(NodeId node);
  void pin(NodeId node);
  void search(const QString& text);
  /// Pins the next cluster in which the search found something.
  void pinNextMatch();

signals:
  void fileChanged();
  /// The file can be read in several ways. Open it again with one of them.
  void readingsOffered(const coppice::OpenRequest& request, const std::vector<coppice::Candidate>& candidates);
  /// The file, the recipe or the engine changed, and the trees before no longer count.
  void treesDropped();
  /// Trees were dropped or added.
  void forestChanged();
  void currentSetChanged();
  /// `cut` is now of another set, of another tree, or of a message.
  void setShown();
  void cutChanged();
  void highlightChanged();
  void figuresChanged();
  /// A job of either thread began, advanced or ended.
  void activityChanged();
  void failed(const QString& message);

private:
  void adopt(OpenedFile file);
  void endPause();
  void startAfresh(ForestPtr forest, EngineReport engine);
  void takeForest(ForestPtr forest, EngineReport engine);
  void loadCurrentSet();
  void showWaiting();
  void present(ShownSetPtr set, bool hasTree);
  void setHighlight(Highlight highlight);
  void refreshFigures();

  Settings settings_;
  OpenedFile file_;
  ForestPtr forest_ = std::make_shared<Forest>();
  std::shared_ptr<SetQueue> queue_;
  EngineReport engine_;
  CorpusFigures figures_;
  SetIndex current_ = 0;
  ShownCutPtr cut_;
  Highlight highlight_;
  QString query_;
  bool showsCurrentTree_ = false;
  bool figuresAreStale_ = false;
  /// Linking makes room for opening, and goes on if no file comes of it.
  bool linkingIsPaused_ = false;
  /// Most sets arrive too soon for a message to be anything but a flicker.
  QTimer patience_;

  /// Opens, links, compares and exports.
  JobRunner jobs_;
  /// Loads the set on show and sums the corpus's figures, which must not wait for a large tree or a long export.
  JobRunner errands_;
};

}  // namespace coppice
