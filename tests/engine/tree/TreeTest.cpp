#include <QTest>
#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "support/Oracle.h"
#include "tree/Dendrogram.h"
#include "tree/Loss.h"

using namespace coppice;

namespace {

using Labels = std::vector<std::int32_t>;

/// ((0, 3), 1) beside (2, 4), with the two lowest merges tied.
Linkage smallTree() {
  return {5, {{0, 3, 1, 2}, {2, 4, 1, 2}, {1, 5, 2, 3}, {6, 7, 4, 5}}};
}

Linkage randomTree(unsigned seed) {
  return oracle::naiveWard(oracle::distances(oracle::randomPoints(40, 3, seed), Metric::Euclidean));
}

/// The clusters after some merges, found by making them one by one.
std::set<std::set<NodeId>> groupsAfter(const Linkage& tree, std::int32_t merges) {
  std::map<NodeId, std::set<NodeId>> live;
  for (NodeId leaf = 0; leaf < tree.leaves; ++leaf) live[leaf] = {leaf};
  for (NodeId node = tree.leaves; node < tree.leaves + merges; ++node) {
    for (const NodeId child : {tree.mergeOf(node).left, tree.mergeOf(node).right}) {
      live[node].merge(live.extract(child).mapped());
    }
  }
  std::set<std::set<NodeId>> groups;
  for (const auto& [node, leaves] : live) groups.insert(leaves);
  return groups;
}

std::set<std::set<NodeId>> groupsOf(const Labels& labels, std::int32_t count) {
  std::vector<std::set<NodeId>> groups(count);
  for (NodeId leaf = 0; leaf < std::ssize(labels); ++leaf) groups.at(labels[leaf]).insert(leaf);
  return {groups.begin(), groups.end()};
}

double scatterOf(const oracle::Matrix& points, const std::set<std::set<NodeId>>& groups) {
  double scatter = 0;
  for (const auto& group : groups) {
    for (int k = 0; k < points.columns; ++k) {
      double mean = 0;
      for (const NodeId row : group) mean += points(row, k) / static_cast<double>(group.size());
      for (const NodeId row : group) scatter += (points(row, k) - mean) * (points(row, k) - mean);
    }
  }
  return scatter;
}

}  // namespace

class TreeTest : public QObject {
  Q_OBJECT

private slots:
  void joinsAreSortedAndRenumbered() {
    const std::vector<Join> joins{{3, 0, 1}, {5, 1, 2}, {4, 2, 1}, {6, 7, 4}};
    QVERIFY(sortAndNumber(5, joins) == smallTree());
  }

  void aParentBelowItsChildIsLifted() {
    const std::vector<Join> joins{{0, 1, 2}, {3, 2, 1.9999}};
    QVERIFY(sortAndNumber(3, joins) == (Linkage{3, {{0, 1, 2, 2}, {2, 3, 2, 3}}}));
  }

  void aMatrixHoldsScipysColumnsAndReadsBack() {
    std::vector<double> matrix(16);
    writeMatrix(smallTree(), matrix.data());
    QCOMPARE(matrix, (std::vector<double>{0, 3, 1, 2, 2, 4, 1, 2, 1, 5, 2, 3, 6, 7, 4, 5}));
    QVERIFY(readMatrix(5, matrix.data()) == smallTree());
  }

  void labelsAreFclusters_data() {
    QTest::addColumn<int>("asked");
    QTest::addColumn<Labels>("labels");
    QTest::newRow("one") << 1 << Labels{0, 0, 0, 0, 0};
    QTest::newRow("left side first") << 2 << Labels{1, 1, 0, 1, 0};
    QTest::newRow("inner child before leaf") << 3 << Labels{1, 2, 0, 1, 0};
    QTest::newRow("tied heights give fewer") << 4 << Labels{1, 2, 0, 1, 0};
    QTest::newRow("one each goes by row") << 5 << Labels{0, 1, 2, 3, 4};
    QTest::newRow("more than there are") << 99 << Labels{0, 1, 2, 3, 4};
  }

  void labelsAreFclusters() {
    QFETCH(int, asked);
    QFETCH(Labels, labels);
    const Cut cut = cutAtCount(smallTree(), asked);
    QCOMPARE(leafLabels(smallTree(), cut), labels);
    QCOMPARE(cut.clusters, std::ranges::max(labels) + 1);
  }

  void aHeightIncludesTheMergesAtIt() {
    QCOMPARE(cutAtHeight(smallTree(), 2).clusters, 2);
    QCOMPARE(cutAtHeight(smallTree(), 1.999).clusters, 3);
    QCOMPARE(heightOf(smallTree(), cutAtHeight(smallTree(), 3)), 2.0);
    QCOMPARE(leafLabels(smallTree(), cutAtHeight(smallTree(), 0)), (Labels{2, 4, 0, 3, 1}));
  }

  void aPoolFactorRoundsDownButNotToZero() {
    QCOMPARE((CutRule{CutRule::Kind::PoolFactor, 2.5}.clustersFor(101)), 40);
    QCOMPARE((CutRule{CutRule::Kind::PoolFactor, 1000}.clustersFor(101)), 1);
    QCOMPARE((CutRule{CutRule::Kind::Clusters, 1e18}.clustersFor(101)), 101);
  }

  void protectedRowsComeFirst() { QCOMPARE(rowLabels({1, 0, 1}, 2), (Labels{0, 1, 3, 2, 3})); }

  void treesWithoutMergesCanBeCutAndLaidOut() {
    for (const std::int32_t leaves : {0, 1}) {
      const Linkage tree{leaves, {}};
      for (const auto kind : {CutRule::Kind::Clusters, CutRule::Kind::PoolFactor, CutRule::Kind::Height}) {
        const Cut cut = cutBy(tree, {kind, 2});
        QCOMPARE(leafLabels(tree, cut), Labels(leaves, 0));
        QCOMPARE(Dendrogram(tree).clusters(cut), Labels(leaves, 0));
        QCOMPARE(LossCurve(tree).at(cut), 0.0);
      }
    }
  }

  void leavesStandAsScipyDrawsThem() {
    const Dendrogram dendrogram(smallTree());
    QVERIFY(std::ranges::equal(dendrogram.leafOrder(), Labels{2, 4, 1, 0, 3}));
    QCOMPARE(dendrogram.stemOf(7), 2.75);
    QCOMPARE(dendrogram.firstPosition(7), 2);
    QCOMPARE(dendrogram.parentOf(5), 7);
    QCOMPARE(dendrogram.parentOf(8), Dendrogram::noParent);
  }

  void everyCutMatchesMakingItsMerges() {
    for (unsigned seed = 0; seed < 10; ++seed) {
      const Dendrogram dendrogram(randomTree(seed));
      const Linkage& tree = dendrogram.tree();
      for (std::int32_t count = 1; count <= tree.leaves; ++count) {
        const Cut cut = cutAtCount(tree, count);
        const auto expected = groupsAfter(tree, tree.leaves - count);
        QVERIFY(groupsOf(leafLabels(tree, cut), count) == expected);
        std::set<std::set<NodeId>> runs;
        std::int32_t position = 0;
        for (const NodeId top : dendrogram.clusters(cut)) {
          QCOMPARE(dendrogram.firstPosition(top), position);
          position += tree.sizeOf(top);
          runs.emplace(dendrogram.leavesUnder(top).begin(), dendrogram.leavesUnder(top).end());
        }
        QVERIFY(runs == expected);
      }
    }
  }

  void lossIsTheShareOfVarianceWithinClusters() {
    const oracle::Matrix points = oracle::randomPoints(40, 3, 7);
    const Linkage tree = randomTree(7);
    const LossCurve loss(tree);
    const double total = scatterOf(points, groupsAfter(tree, 39));
    for (std::int32_t merges = 0; merges < 40; ++merges) {
      QVERIFY(std::abs(loss.afterMerges(merges) - scatterOf(points, groupsAfter(tree, merges)) / total) < 1e-6);
    }
  }

  void equalRowsLoseNothing() { QCOMPARE(LossCurve({3, {{0, 1, 0, 2}, {2, 3, 0, 3}}}).afterMerges(2), 0.0); }

  void aVeryDeepTreeOverflowsNoStack() {
    constexpr std::int32_t leaves = 300'000;
    std::vector<Join> joins{{0, 1, 1}};
    for (NodeId leaf = 2; leaf < leaves; ++leaf) joins.push_back({leaf, leaves + leaf - 2, static_cast<double>(leaf)});
    const Dendrogram dendrogram(sortAndNumber(leaves, joins));
    const Cut cut = cutAtCount(dendrogram.tree(), leaves - 1);
    Labels expected(leaves, 0);
    std::iota(expected.begin() + 1, expected.end(), 0);
    QCOMPARE(leafLabels(dendrogram.tree(), cut), expected);
    QCOMPARE(std::ssize(dendrogram.clusters(cut)), leaves - 1);
    QCOMPARE(dendrogram.leafOrder().front(), leaves - 1);
  }
};

QTEST_APPLESS_MAIN(TreeTest)
#include "TreeTest.moc"
