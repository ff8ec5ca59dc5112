// Times the whole window at 1600x950. With no argument it runs every case; else those named: 1024 16384 corpus
// compare. The last needs a python3 with SciPy.

#include <QAbstractSlider>
#include <QElapsedTimer>
#include <QFile>
#include <QProcess>
#include <QTimer>
#include <algorithm>

#include "driver/Driver.h"
#include "widgets/compare/FacingTrees.h"
#include "widgets/cut/CutBar.h"
#include "widgets/tree/TreeView.h"
#include "window/FileDialogs.h"

namespace coppice {
namespace {

double millisecondsOf(const QElapsedTimer& timer) {
  return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

class PaintCounter : public QObject {
public:
  explicit PaintCounter(QWidget* widget) { widget->installEventFilter(this); }

  /// Handles events until the widget has been painted again, and then whatever else is waiting to be painted.
  void awaitPaint() const {
    for (const int before = paints_; paints_ == before;) QCoreApplication::processEvents();
    QCoreApplication::processEvents();
  }

protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Paint) ++paints_;
    return false;
  }

private:
  int paints_ = 0;
};

double residentMebibytes() {
  QFile status("/proc/self/status");
  if (!status.open(QIODevice::ReadOnly)) throw Error("There is no /proc/self/status.");
  return QString(status.readAll()).section("VmRSS:", 1).section("kB", 0, 0).toDouble() / 1024;
}

void timeOpening(Driver& driver, const std::filesystem::path& path) {
  Explorer& explorer = driver.explorer();
  const PaintCounter tree(driver.find<TreeView>().canvas());
  QEventLoop loop;
  QElapsedTimer sinceTick;
  QElapsedTimer sinceTree;
  double stall = 0;
  double firstPaint = 0;
  QObject::connect(&explorer, &Explorer::forestChanged, &loop, [&] {
    if (!sinceTree.isValid() && (*explorer.forest())[0] != nullptr) sinceTree.start();
  });
  QObject::connect(&explorer, &Explorer::setShown, &loop, [&] {
    if (!explorer.showsCurrentTree()) return;
    tree.awaitPaint();
    firstPaint = millisecondsOf(sinceTree);
  });
  QTimer ticks;
  ticks.callOnTimeout([&] {
    stall = std::max(stall, millisecondsOf(sinceTick));
    sinceTick.start();
    if (explorer.isSettled()) loop.quit();
  });
  ticks.start(1);
  sinceTick.start();
  explorer.open({path});
  loop.exec();
  if (!explorer.showsCurrentTree()) throw Error("{}", driver.notice().toStdString());
  fmt::print("  longest stall {:.0f} ms, first paint {:.0f} ms after the tree\n", stall, firstPaint);
}

void timeDrag(Driver& driver, QWidget* canvas) {
  auto& slider = driver.find<QAbstractSlider>("clusterSlider");
  const auto pointOf = [&](int clusters) {
    return slider.mapTo(&driver.window(), driver.find<CutBar>().sliderPointOf(clusters));
  };
  const PaintCounter tree(canvas);
  QWindow* window = driver.window().windowHandle();
  const QPoint left = pointOf(1);
  const QPoint right = pointOf(slider.maximum());
  QTest::mousePress(window, Qt::LeftButton, {}, pointOf(slider.value()));

  // To and fro over the whole slider. Only moves that change the cut count as steps.
  std::vector<double> steps;
  for (int move = 0; steps.size() < 200; ++move) {
    const int before = driver.clusters();
    QElapsedTimer timer;
    timer.start();
    const QPoint place = left + (right - left) * std::abs(200 - move % 400) / 200;
    QMouseEvent event(QEvent::MouseMove, place, window->mapToGlobal(place), Qt::NoButton, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window, &event);
    if (driver.clusters() == before) continue;
    tree.awaitPaint();
    steps.push_back(millisecondsOf(timer));
  }
  QTest::mouseRelease(window, Qt::LeftButton, {}, left);
  std::ranges::sort(steps);
  fmt::print("  slider step: median {:.1f} ms, worst {:.1f} ms\n", steps[steps.size() / 2], steps.back());
}

/// Beside SciPy's tree of the same metric, and then of another, where most branches differ and most lines cross.
void timeComparing(Driver& driver) {
  driver.press(Qt::Key_R);
  for (const Metric metric : {Metric::Cosine, Metric::Euclidean}) {
    driver.explorer().setRecipe({metric});
    driver.settle();
    auto& trees = driver.find<FacingTrees>();
    if (!trees.isVisible()) throw Error("{}", driver.notice().toStdString());
    fmt::print("  {} beside SciPy's cosine tree\n", nameOf(metric));
    timeDrag(driver, &trees);
  }
}

void measure(const std::filesystem::path& path, bool compares) {
  const Sandbox settings;
  applyTheme(Theme::Mode::Light);
  Driver driver({.engine = {.backend = BackendChoice::Cpu}});
  if (!QTest::qWaitForWindowExposed(&driver.window())) throw Error("The window did not appear.");
  timeOpening(driver, path);
  timeDrag(driver, driver.find<TreeView>().canvas());
  if (compares) return timeComparing(driver);
  fmt::print("  resident memory {:.0f} MiB\n", residentMebibytes());
}

/// Each case gets a process of its own, so that its memory and its first paint owe nothing to another.
int runCase(const QString& name) {
  const Sandbox sandbox;
  const int rows = name == "compare" ? 4096 : name.toInt();
  Corpus corpus = name == "corpus" ? Corpus::random(std::vector(100'000, 64), 8) : Corpus::random({rows}, 128);
  for (int word = 0; word < 2000; ++word) corpus.vocabulary.push_back(fmt::format("w{:x}", word * word));
  fmt::print("{} x {} rows\n", corpus.sets.size(), corpus.sets.front().rows);
  std::ignore = std::fflush(stdout);
  const QString path = textOf(sandbox.write("bench.h5", corpus));
  return QProcess::execute(QCoreApplication::applicationFilePath(), {"--file", path, name});
}

}  // namespace
}  // namespace coppice

int main(int count, char** words) try {
  const QApplication application(count, words);
  QStringList cases = QApplication::arguments().mid(1);
  if (cases.value(0) == "--file") {
    coppice::measure(coppice::pathOf(cases.value(1)), cases.value(2) == "compare");
    return 0;
  }
  if (cases.isEmpty()) cases = QStringList{"1024", "16384", "corpus", "compare"};
  return std::ranges::all_of(cases, [](const QString& name) { return coppice::runCase(name) == 0; }) ? 0 : 1;
} catch (const std::exception& error) {
  qCritical("%s", error.what());
  return 1;
}
