#include "state/Explorer.h"

#include <set>
#include <utility>

#include "jobs/LoadSet.h"
#include "state/RuleForCount.h"

namespace coppice {

Explorer::Explorer(Settings settings) : settings_(std::move(settings)) {
  patience_.setSingleShot(true);
  patience_.setInterval(150);
  connect(&patience_, &QTimer::timeout, this, &Explorer::showWaiting);

  for (const JobRunner* runner : {&jobs_, &errands_}) {
    connect(runner, &JobRunner::activityChanged, this, &Explorer::activityChanged);
    connect(runner, &JobRunner::failed, this, [this](JobKind, const QString& message) { emit failed(message); });
  }
  const auto stopped = [this](JobKind kind) {
    if (kind == JobKind::Link && (*forest_)[current_] == nullptr) showWaiting();
  };
  connect(&jobs_, &JobRunner::cancelled, this, stopped);
  connect(&jobs_, &JobRunner::failed, this, stopped);
  connect(&jobs_, &JobRunner::activityChanged, this, &Explorer::endPause);
  connect(&errands_, &JobRunner::activityChanged, this, [this] {
    if (figuresAreStale_) refreshFigures();
  });
}

bool Explorer::isSettled() const {
  return jobs_.isIdle() && errands_.isIdle() && !patience_.isActive() && !figuresAreStale_ && !linkingIsPaused_;
}

QString Explorer::noteOn(SetIndex set) const {
  const SetResult* result = (*forest_)[set];
  if (result == nullptr) return {};
  QString note = QString::fromStdString(result->fault);
  for (const std::string& warning : result->warnings) note += '\n' + QString::fromStdString(warning);
  return note.trimmed();
}

void Explorer::open(const OpenRequest& request) {
  jobs_.start(JobKind::Open, tr("Opening"), [this, request](const Job& job) {
    try {
      job.deliver([this, file = openFile(request, job.progress())] { adopt(file); });
    } catch (const AmbiguousInput& choice) {
      job.deliver([this, request, candidates = choice.candidates()] { emit readingsOffered(request, candidates); });
    }
  });
  linkingIsPaused_ = linkingIsPaused_ || jobs_.isBusy(JobKind::Link);
  jobs_.overtake(JobKind::Link);
}

void Explorer::endPause() {
  if (!jobs_.isBusy(JobKind::Open) && std::exchange(linkingIsPaused_, false)) resume();
}

void Explorer::adopt(OpenedFile file) {
  linkingIsPaused_ = false;
  file_ = std::move(file);
  settings_.input = file_.source->origin().options;
  current_ = file_.request.firstSet;
  EngineReport engine;
  if (file_.provenance) {
    settings_.recipe = file_.provenance->recipe;
    settings_.cut = file_.provenance->cut;
    engine = {.status = {.name = file_.provenance->engine}, .stored = true};
  }
  forest_ = std::exchange(file_.forest, nullptr);
  present(setWithoutTree(*source(), current_, tr("Working…")), false);
  emit fileChanged();
  startAfresh(forest_, engine);
  if (!engine.stored) resume();
}

void Explorer::setRecipe(const Recipe& recipe) {
  if (std::exchange(settings_.recipe, recipe) == recipe) return;
  startAfresh(std::make_shared<Forest>(forest_->size()), {});
  resume();
}

void Explorer::setBackend(BackendChoice backend) {
  if (std::exchange(settings_.engine.backend, backend) == backend) return;
  startAfresh(std::make_shared<Forest>(forest_->size()), {});
  resume();
}

void Explorer::startAfresh(ForestPtr forest, EngineReport engine) {
  forest_ = std::move(forest);
  engine_ = std::move(engine);
  figures_ = {};
  showsCurrentTree_ = false;
  jobs_.overtake(JobKind::Link);
  errands_.overtake(JobKind::Figures);
  emit treesDropped();
  emit forestChanged();
  emit figuresChanged();
  if (!source()) return;
  loadCurrentSet();
  refreshFigures();
}

void Explorer::resume() {
  if (!canResume()) return;
  queue_ = std::make_shared<SetQueue>(forest_->unfinished());
  queue_->promote(current_);
  jobs_.start(JobKind::Link, tr("Linking"), growForest(source(), queue_, settings_, forest_, [this](auto... grown) {
                takeForest(std::move(grown)...);
              }));
  if ((*forest_)[current_] == nullptr) patience_.start();
}

void Explorer::cancel() {
  if (const auto activity = jobs_.activity()) jobs_.cancel(activity->kind);
}

void Explorer::takeForest(ForestPtr forest, EngineReport engine) {
  const bool currentArrived = (*forest_)[current_] != (*forest)[current_];
  forest_ = std::move(forest);
  engine.seconds += engine_.seconds;
  engine_ = std::move(engine);
  emit forestChanged();
  if (currentArrived) loadCurrentSet();
  refreshFigures();
}

void Explorer::showSet(SetIndex set) {
  if (set < 0 || set >= forest_->size() || std::exchange(current_, set) == set) return;
  if (queue_) queue_->promote(set);
  loadCurrentSet();
  emit currentSetChanged();
}

void Explorer::showWorstSet() {
  if (figures_.worst) showSet(*figures_.worst);
}

void Explorer::loadCurrentSet() {
  showsCurrentTree_ = false;
  errands_.overtake(JobKind::Show);
  patience_.start();
  const SetResult* result = (*forest_)[current_];
  if (result == nullptr) return;
  if (!result->isGood()) {
    const QString reason = tr("This set has no tree: %1").arg(QString::fromStdString(result->fault));
    present(setWithoutTree(*source(), current_, reason), false);
    return;
  }
  errands_.start(
      JobKind::Show, {},
      [this, source = source(), forest = forest_, set = current_, metric = settings_.recipe.metric](const Job& job) {
        try {
          job.deliver([this, shown = loadSet(*source, *(*forest)[set], metric)] { present(shown, true); });
        } catch (const Error& error) {
          job.deliver([this, shown = setWithoutTree(*source, set, error.what())] { present(shown, false); });
        }
      });
}

void Explorer::showWaiting() {
  const bool isComing = (*forest_)[current_] != nullptr || jobs_.isBusy(JobKind::Link) || linkingIsPaused_;
  const QString message = isComing ? tr("Working…") : tr("This set has not been linked. Press Resume to go on.");
  present(setWithoutTree(*source(), current_, message), false);
}

void Explorer::present(ShownSetPtr set, bool hasTree) {
  patience_.stop();
  showsCurrentTree_ = hasTree;
  highlight_ = {.matches = set->search(query_)};
  cut_ = std::make_shared<ShownCut>(std::move(set), settings_.cut);
  emit cutChanged();
  emit highlightChanged();
  emit setShown();
}

void Explorer::setRule(const CutRule& rule) {
  const bool changed = std::exchange(settings_.cut, rule) != rule;
  if (!cut_) return;
  // Also when nothing changed: a handle that asked for more than can be had must go back.
  if (changed) cut_ = std::make_shared<ShownCut>(cut_->sharedSet(), rule);
  emit cutChanged();
  if (changed) refreshFigures();
}

void Explorer::requestClusters(int clusters) {
  if (!cut_ || cut_->set().tree().leaves < 2) return;
  const Linkage& tree = cut_->set().tree();
  // A height cannot remember a count that ties deny, so a step up goes on to the next count that there is.
  if (settings_.cut.kind == CutRule::Kind::Height && clusters == cut_->cut().clusters + 1) {
    while (clusters < tree.leaves && cutAtCount(tree, clusters).clusters < clusters) ++clusters;
  }
  setRule(ruleFor(cut_->sharedSet(), settings_.cut.kind, clusters));
}

void Explorer::stepClusters(int step) {
  if (cut_) requestClusters(cut_->asked() + step);
}

void Explorer::requestHeight(double height) {
  if (settings_.cut.kind == CutRule::Kind::Height) {
    setRule({CutRule::Kind::Height, height});
  } else if (cut_) {
    requestClusters(cutAtHeight(cut_->set().tree(), height).clusters);
  }
}

void Explorer::carryBy(CutRule::Kind kind) {
  if (cut_ && kind != settings_.cut.kind) setRule(ruleFor(cut_->sharedSet(), kind, cut_->asked()));
}

void Explorer::refreshFigures() {
  // One sum at a time and never overtaken, so that figures keep coming while the slider moves.
  figuresAreStale_ = errands_.isBusy(JobKind::Figures);
  if (figuresAreStale_) return;
  const std::int64_t bytesPerVector = source()->dimensions() * source()->storedType().bytes;
  errands_.start(JobKind::Figures, {}, [this, forest = forest_, rule = settings_.cut, bytesPerVector](const Job& job) {
    job.deliver([this, figures = figuresOf(*forest, rule, bytesPerVector)] {
      figures_ = figures;
      emit figuresChanged();
    });
  });
}

void Explorer::hover(NodeId node) {
  setHighlight({node, highlight_.pinned, highlight_.matches});
}

void Explorer::pin(NodeId node) {
  setHighlight({highlight_.hovered, node, highlight_.matches});
}

void Explorer::search(const QString& text) {
  query_ = text;
  if (cut_) setHighlight({highlight_.hovered, highlight_.pinned, cut_->set().search(text)});
}

void Explorer::pinNextMatch() {
  std::set<NodeId> found;
  for (const std::int32_t row : highlight_.matches) found.insert(cut_->clusterOfRow(row));
  found.erase(noNode);
  if (found.empty()) return;
  const auto next = found.upper_bound(highlight_.pinned);
  pin(next == found.end() ? *found.begin() : *next);
}

void Explorer::setHighlight(Highlight highlight) {
  if (highlight == highlight_) return;
  highlight_ = std::move(highlight);
  emit highlightChanged();
}

}  // namespace coppice
