#include <QTest>
#include <set>

#include "Sets.h"
#include "ward/cpu/Squares.h"
#include "ward/cpu/Tuning.h"

using namespace coppice;
using namespace coppice::sets;

namespace {

using Pairs = std::set<std::pair<NodeId, NodeId>>;

struct FirstRound {
  std::int64_t pairsAtFirst;
  Pairs pairs;
};

FirstRound firstRoundOf(const Matrix& points, Metric metric) {
  Pages pages;
  Squares squares = squaresOf(Narrowed(points).view(), metric, pages, {});
  const std::vector<float> sizes(kernels::padded(points.rows), 1);
  FirstRound round{squares.pairing.startRound(points.rows)};
  for (const kernels::Pair& pair :
       squares.pairing.uniteAllPairs({squares.numbers, squares.stride, points.rows, sizes.data()})) {
    round.pairs.emplace(std::minmax(pair.into, pair.from));
  }
  return round;
}

/// Points on a line, and far from them enough tight pairs that the round searches more than once.
Matrix onALine(std::vector<double> places) {
  for (int place = 1000; std::ssize(places) <= tuning::rowsForOneSearch; place += 10) {
    places.insert(places.end(), {place + 0.0, place + 1.0});
  }
  return {static_cast<std::int32_t>(places.size()), 1, places};
}

}  // namespace

class PairingTest : public QObject {
  Q_OBJECT

private slots:
  /// The point at 2.5 is nearest to the one at 1, but is √(4/3) · 2 = 2.31 from its union with the one at 0.
  void aClusterWhoseNearestIsTakenPairsUnlessTheUnionIsNearer() {
    QVERIFY(firstRoundOf(onALine({0, 1, 2.5, 4.75}), Metric::Euclidean).pairs.contains({2, 3}));
    QVERIFY(!firstRoundOf(onALine({0, 1, 2.5, 4.875}), Metric::Euclidean).pairs.contains({2, 3}));
  }

  void aRoundFindsMorePairsThanAtFirstAndWardMakesThemAll() {
    for (unsigned seed = 0; seed < 8; ++seed) {
      const Matrix points = oracle::randomPoints(static_cast<std::int32_t>(97 + 9 * seed), 4 << seed % 4, seed);
      Pairs made;
      for (const Merge& merge : oracle::naiveWard(oracle::distances(points, Metric::Cosine)).merges) {
        made.emplace(std::minmax(merge.left, merge.right));
      }
      const FirstRound round = firstRoundOf(points, Metric::Cosine);
      QVERIFY(std::ssize(round.pairs) > round.pairsAtFirst);
      QVERIFY(std::ranges::includes(made, round.pairs));
    }
  }
};

QTEST_APPLESS_MAIN(PairingTest)
#include "PairingTest.moc"
