#include <hwy/targets.h>

#include <QScopeGuard>
#include <QTest>
#include <array>

#include "Sets.h"
#include "ward/Linker.h"
#include "ward/cpu/CentroidSpace.h"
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
};

QTEST_APPLESS_MAIN(CpuEngineTest)
#include "CpuEngineTest.moc"
