#include <hwy/targets.h>

#include <QScopeGuard>
#include <QTemporaryDir>
#include <QTest>
#include <array>
#include <fstream>

#include "Sets.h"
#include "ward/Inspect.h"
#include "ward/Linker.h"
#include "ward/Prepare.h"
#include "ward/cpu/CentroidSpace.h"
#include "ward/cpu/CpuBackend.h"
#include "ward/cpu/FreeMemory.h"
#include "ward/cpu/Merging.h"
#include "ward/cpu/Tuning.h"

using namespace coppice;
using namespace coppice::sets;

namespace {

Linkage linkOnCpu(const Matrix& points, Metric metric, const Progress& progress = {}) {
  return Linker({BackendChoice::Cpu}).link(std::array{Narrowed(points).view()}, {metric}, {}, progress)[0].tree;
}

/// As a large set is linked, at a size that the oracle can check.
Linkage linkCentroids(const Matrix& matrix) {
  PreparedRows points = preparedRowsOf(Narrowed(matrix).view(), Metric::Euclidean);
  GrowingTree tree(points.rows, points.unit);
  const Progress progress;
  CentroidSpace space(std::move(points), progress);
  mergeAll(space, tree, progress);
  return sortAndNumber(tree.leaves, tree.joins);
}

}  // namespace

/// Each of the CPU engine's paths, at the sizes where it takes over.
class CpuEngineTest : public QObject {
  Q_OBJECT

private slots:
  void everyInstructionSetGivesWardTrees_data() {
    QTest::addColumn<qint64>("target");
    for (const qint64 target : hwy::SupportedAndGeneratedTargets()) QTest::newRow(hwy::TargetName(target)) << target;
  }

  void everyInstructionSetGivesWardTrees() {
    QFETCH(qint64, target);
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
    const Matrix wide = oracle::randomPoints(75, 301, 1);
    for (const Metric metric : {Metric::Cosine, Metric::Euclidean, Metric::CosineRows}) {
      QCOMPARE(flawOf(linkOnCpu(wide, metric), wide, metric), "");
    }
    for (const auto& [name, points] : awkward(131)) {
      QVERIFY2(flawOf(linkOnCpu(points, Metric::Euclidean), points, Metric::Euclidean).isEmpty(), name);
      QVERIFY2(flawOf(linkCentroids(points), points, Metric::Euclidean).isEmpty(), name);
    }
    const Matrix many = oracle::randomPoints(tuning::rowsForChainAlone + 1, 3, 2);
    const auto alike = [](const Merge& a, const Merge& b) { return std::abs(a.height - b.height) < 1e-5 * b.height; };
    QVERIFY(std::ranges::equal(linkCentroids(many).merges, linkOnCpu(many, Metric::Euclidean).merges, alike));
  }

  void eitherSideOfRewritingGivesWardTrees() {
    for (const std::int32_t rows : {tuning::rowsForRewriting, tuning::rowsForRewriting + 1}) {
      const Matrix points = oracle::randomPoints(rows, 8, 3);
      QCOMPARE(flawOf(linkOnCpu(points, Metric::Cosine), points, Metric::Cosine), "");
    }
  }

  void roundsOnEveryThreadGiveWardTrees_data() {
    QTest::addColumn<int>("shape");
    const auto shapes = awkward(3);
    for (const int shape : {3, 4, 5, 7}) QTest::newRow(shapes[shape].name) << shape;
  }

  void roundsOnEveryThreadGiveWardTrees() {
    QFETCH(int, shape);
    const Matrix points = awkward(tuning::rowsForChainAlone + 1)[shape].points;
    QCOMPARE(flawOf(linkOnCpu(points, Metric::Euclidean), points, Metric::Euclidean), "");
    QCOMPARE(flawOf(linkCentroids(points), points, Metric::Euclidean), "");
  }

  void aLargeSetStopsPartWay() {
    const Matrix points = oracle::randomPoints(tuning::rowsForEuclideanMatrix + 1, 4, 4);
    std::stop_source source;
    double heard = 0;
    const auto stopAtOnce = [&](double share) {
      heard = share;
      source.request_stop();
    };
    QVERIFY_THROWS_EXCEPTION(Cancelled, linkOnCpu(points, Metric::Euclidean, {source.get_token(), stopAtOnce}));
    QVERIFY(heard > 0 && heard < 0.9);
  }

  /// Each of these can take seconds on a set of gigabytes.
  void theStepsBeforeMergingCanBeStopped() {
    const Matrix square = distanceMatrix(oracle::randomPoints(40, 4, 5));
    std::vector<float> room(square.values.size());
    std::stop_source source;
    PreparedRows points = preparedRowsOf(square.view(), Metric::Euclidean);
    const Progress progress{source.get_token()};
    CentroidSpace space(std::move(points), progress);
    source.request_stop();
    for (const Metric metric : allMetrics) {
      QVERIFY_THROWS_EXCEPTION(Cancelled, (void)inspect(square.view(), {metric}, progress));
      QVERIFY_THROWS_EXCEPTION(Cancelled, prepare(square.view(), metric, room.data(), 40, progress));
    }
    std::array<kernels::Nearest, 1> nearest{};
    QVERIFY_THROWS_EXCEPTION(Cancelled, space.search(std::array{0}, nearest));
  }

  void rowsOfProductsAreRightPastOneBlockOfColumns() {
    Matrix points = unitRows(oracle::randomPoints(330, 290, 6));
    for (int i = 0; i < points.rows; ++i) {
      points(i, 130) = 0;
      points(i, 200) = points(i, 3);
    }
    QCOMPARE(flawOf(linkOnCpu(points, Metric::DotRows), points, Metric::DotRows), "");
  }

  void aBatchOfEmptySetsReportsRealShares() {
    std::vector<double> heard;
    const std::array sets{SetView{.columns = 4}, SetView{.columns = 4}};
    std::ignore =
        Linker({BackendChoice::Cpu}).link(sets, {}, {}, {.listener = [&](double share) { heard.push_back(share); }});
    QVERIFY(!heard.empty() && std::ranges::all_of(heard, [](double share) { return share >= 0 && share <= 1; }));
  }

  void aMatrixWithANanGetsNanAndMinusOne() {
    const std::array<float, 18> distances{0, 1, 2, 1, 0, NAN, 2, NAN, 0, 0, 1, 4, 1, 0, 3, 4, 3, 0};
    std::array<double, 16> trees{};
    std::vector<std::int32_t> labels(6);
    std::vector<std::int32_t> counts(2);
    linkOnHost({distances.data(), 2, 3, 2, trees.data(), labels.data(), counts.data()});
    for (int i = 0; i < 16; ++i) QCOMPARE(std::isnan(trees[i]), i < 8);
    QCOMPARE(labels, std::vector({-1, -1, -1, 0, 0, 1}));
    QCOMPARE(counts, std::vector({-1, 2}));
  }

  void theTightestControlGroupCounts_data() {
    QTest::addColumn<QString>("groups");
    QTest::addColumn<QString>("limitFile");
    QTest::addColumn<double>("expected");
    const QString first = "5:cpu,cpuacct:/other\n4:memory:/slurm/job/step\n0::/\n";
    QTest::newRow("version 2") << "0::/slurm/job/step\n"
                               << "slurm/job/memory.max" << 5000.0;
    QTest::newRow("version 1") << first << "memory/slurm/job/memory.limit_in_bytes" << 5000.0;
    QTest::newRow("version 1 in a container") << first << "memory/memory.limit_in_bytes" << 5000.0;
    QTest::newRow("another job's") << first << "memory/other/memory.limit_in_bytes" << 8192.0;
  }

  void theTightestControlGroupCounts() {
    QFETCH(QString, groups);
    QFETCH(QString, limitFile);
    const QTemporaryDir folder;
    const std::filesystem::path root = folder.path().toStdString();
    const auto write = [&](const QString& name, const QString& text) {
      std::filesystem::create_directories((root / name.toStdString()).parent_path());
      std::ofstream(root / name.toStdString()) << text.toStdString();
    };
    write("proc/meminfo", "MemTotal: 99 kB\nMemAvailable:    8 kB\n");
    write("proc/self/cgroup", groups);
    write("sys/fs/cgroup/slurm/job/step/memory.max", "max\n");
    write("sys/fs/cgroup/memory/slurm/job/step/memory.limit_in_bytes", "9223372036854771712\n");
    write("sys/fs/cgroup/" + limitFile, "5000\n");
    QTEST(freeMemory(root), "expected");
  }
};

QTEST_APPLESS_MAIN(CpuEngineTest)
#include "CpuEngineTest.moc"
