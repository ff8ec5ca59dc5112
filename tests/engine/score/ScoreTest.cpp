#include <hwy/targets.h>

#include <QScopeGuard>
#include <QTest>
#include <cmath>
#include <numeric>

#include "core/Error.h"
#include "score/CurveCuts.h"
#include "score/QueryScores.h"
#include "score/Report.h"
#include "score/Scorer.h"
#include "score/StreamedBudget.h"
#include "score/TokenMatches.h"
#include "support/MaxSim.h"

using namespace coppice;
using namespace coppice::oracle;
using enum CutRule::Kind;

namespace {

constexpr std::int32_t width = 19;

bool isNear(double actual, double expected) {
  return actual == expected || std::abs(actual - expected) <= 1e-5 * std::max(1.0, std::abs(expected));
}

std::vector<Matrix> randomSets(const std::vector<std::int32_t>& lengths, unsigned seed) {
  std::vector<Matrix> sets;
  for (const std::int32_t rows : lengths) sets.push_back(randomPoints(rows, width, ++seed));
  return sets;
}

/// Documents with the oracle's trees, and queries whose lengths straddle the kernel's panels.
struct Corpus {
  explicit Corpus(std::vector<Matrix> documentSets, std::int32_t protect = 0) : sets(std::move(documentSets)) {
    std::vector<SetResult> results;
    std::vector<std::string> names;
    for (const Matrix& set : sets) {
      const std::int32_t leaves = std::max(set.rows - protect, 0);
      const Matrix points{leaves, width, {set.values.end() - leaves * width, set.values.end()}};
      results.push_back({std::ssize(results), set.rows, naiveWard(distances(points, Metric::Euclidean))});
      names.push_back(std::to_string(names.size()));
    }
    forest = Forest(std::ssize(sets)).with(std::move(results));
    for (SetIndex set = 0; set < forest->size(); ++set)
      documents.push_back({set, sets[set].view(), &(*forest)[set]->tree});
    search.documents = Names(names);
    for (const Matrix& query : queries) search.queries.add(query.view(), "q");
  }

  [[nodiscard]] Rankings ranked(const std::vector<CutRule>& cuts, double power) const {
    Scorer scorer({search, cuts, power}, {BackendChoice::Cpu}, 0);
    scorer.add(documents);
    return scorer.rankings();
  }

  [[nodiscard]] Matrix pooledAt(SetIndex set, const CutRule& rule, double power) const {
    return pooled(sets[set], *documents[set].tree, cutBy(*documents[set].tree, rule), power);
  }

  /// Empty if every ranking holds the right scores, and the vectors are counted rightly.
  [[nodiscard]] QString flaw(const std::vector<CutRule>& cuts, double power) const {
    const Rankings rankings = ranked(cuts, power);
    for (std::size_t level = 0; level <= cuts.size(); ++level) {
      std::vector<Matrix> index = sets;
      for (std::size_t set = 0; level > 0 && set < sets.size(); ++set)
        index[set] = pooledAt(set, cuts[level - 1], power);
      std::int64_t vectors = 0;
      for (const Matrix& set : index) vectors += set.rows;
      if (vectors != rankings.vectors[level]) return QString("level %1 miscounts its vectors").arg(level);
      for (int query = 0; query < std::ssize(queries); ++query) {
        std::vector<double> scores;
        for (const Matrix& set : index) scores.push_back(maxSim(queries[query], set));
        std::vector<double> best = scores;
        std::ranges::sort(best, std::greater());
        for (std::size_t rank = 0; rank < std::min<std::size_t>(sets.size(), rankingDepth); ++rank) {
          const Hit hit = rankings.at(level, query)[rank];
          if (isNear(hit.score, scores[hit.set]) && isNear(hit.score, best[rank])) continue;
          return QString("level %1, query %2, rank %3: %4 for %5")
              .arg(level)
              .arg(query)
              .arg(rank)
              .arg(hit.score)
              .arg(best[rank]);
        }
      }
    }
    return {};
  }

  std::vector<Matrix> sets;
  std::vector<Matrix> queries = randomSets({1, 47, 3, 100, 41}, 900);
  ForestPtr forest;
  std::vector<Document> documents;
  Search search;
};

ScoreReport reportWith(std::initializer_list<std::tuple<CutRule::Kind, std::int64_t, double>> points) {
  ScoreReport report;
  for (const auto& [kind, vectors, overlap] : points) {
    report.cuts.push_back({.cut = CutRule{kind, 2}, .vectors = vectors, .overlap = overlap});
  }
  return report;
}

}  // namespace

class ScoreTest : public QObject {
  Q_OBJECT

private slots:
  void everyInstructionSetScoresAsPoolingByHandWould_data() {
    QTest::addColumn<qint64>("target");
    for (const qint64 target : hwy::SupportedAndGeneratedTargets()) QTest::newRow(hwy::TargetName(target)) << target;
  }

  void everyInstructionSetScoresAsPoolingByHandWould() {
    QFETCH(qint64, target);
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
    const std::vector<CutRule> cuts{{PoolFactor, 4}, {PoolFactor, 1},   {Height, 5},   {Clusters, 1},
                                    {Height, 6.5},   {PoolFactor, 1.5}, {Clusters, 7}, {PoolFactor, 4},
                                    {Height, 8},     {PoolFactor, 2}};
    for (const auto& [protect, power] : {std::pair(0, 0.0), std::pair(2, 1.0), std::pair(1, 1.5)}) {
      const Corpus corpus(randomSets({0, 1, 2, 3, 4, 8, 12, 13, 37, 0, 70}, protect), protect);
      QCOMPARE(corpus.flaw(cuts, power), QString());
      QCOMPARE(corpus.flaw({{PoolFactor, 3}}, power), QString());
    }
  }

  void rowsThatCancelKeepTheirDigits() {
    std::vector<Matrix> sets = randomSets({2, 2, 4}, 5);
    for (int k = 0; k < width; ++k) {
      sets[0](1, k) = -sets[0](0, k);
      sets[1](1, k) = static_cast<float>(1e-5 * sets[1](1, k) - sets[1](0, k));
      sets[2](3, k) = static_cast<float>(1e-4 * sets[2](3, k) - sets[2](0, k) - sets[2](1, k) - sets[2](2, k));
    }
    QCOMPARE(Corpus(sets).flaw({{Clusters, 1}, {Clusters, 2}}, 1), QString());
  }

  void theBestHundredDoNotDependOnBatchesOrOrder() {
    Corpus corpus(randomSets(std::vector<std::int32_t>(450, 4), 1));
    const std::vector<CutRule> cuts{{PoolFactor, 2}};
    QCOMPARE(corpus.flaw(cuts, 0), QString());
    Scorer scorer({corpus.search, cuts, 0}, {BackendChoice::Cpu, 0, 1}, 0);
    for (int first = 440; first >= 0; first -= 10) scorer.add(std::span(corpus.documents).subspan(first, 10));
    QVERIFY(scorer.rankings().hits == corpus.ranked(cuts, 0).hits);
  }

  void aStopEndsScoring() {
    const Corpus corpus(randomSets({5, 6}, 1));
    Scorer scorer({corpus.search, {{PoolFactor, 2}}, 0}, {BackendChoice::Cpu}, 0);
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, scorer.add(corpus.documents, {stop.get_token()}));
  }

  void oneQueryRanksAtAnyCutWithTheCurvesBits() {
    const Corpus corpus(randomSets({0, 1, 2, 9, 33, 70, 20}, 3), 1);
    const std::vector<CutRule> cuts{{PoolFactor, 1}, {PoolFactor, 2.3}, {Height, 6}, {Clusters, 1}};
    const Rankings rankings = corpus.ranked(cuts, 1.5);
    QueryScores scores(corpus.search, 3, 1.5);
    scores.add(corpus.documents);
    QVERIFY(std::ranges::equal(scores.unpooledRanking(), rankings.at(0, 3)));
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      QVERIFY(std::ranges::equal(scores.rankingAt(*corpus.forest, cuts[i]), rankings.at(1 + i, 3)));
      QCOMPARE(scores.rankOf(rankings.at(1 + i, 3)[4].set, *corpus.forest, cuts[i]), 4);
    }
  }

  void tokenMatchesExplainTheScoreAtEveryCut() {
    const Corpus corpus(randomSets({30}, 8), 2);
    const Matrix& query = corpus.queries[1];
    const Matrix& rows = corpus.sets[0];
    const Linkage& tree = *corpus.documents[0].tree;
    const TokenMatches matches(query.view(), corpus.documents[0], 1);
    MergeCost costliest;
    double previous = -HUGE_VAL;
    for (std::int32_t merges = 0; merges < tree.leaves; ++merges) {
      const Cut cut{merges, tree.leaves - merges};
      const Matrix means = pooled(rows, tree, cut, 1);
      const std::vector<std::int32_t> labels = rowLabels(leafLabels(tree, cut), 2);
      int token = 0;
      for (const TokenMatch& match : matches.at(cut)) {
        QVERIFY(isNear(match.before, bestProduct(query, token, rows)));
        QCOMPARE(matches.similarities(token)[match.rowBefore], match.before);
        QVERIFY(isNear(match.after, bestProduct(query, token, means)));
        QVERIFY(isNear(match.after, product(query, token++, means, labels[match.rowAfter])));
        QCOMPARE(match.nodeAfter ? tree.sizeOf(*match.nodeAfter) : 1,
                 std::ranges::count(labels, labels[match.rowAfter]));
      }
      QCOMPARE(token, query.rows);
      const double score = maxSim(query, means);
      if (previous - score > costliest.lost)
        costliest = {tree.leaves + merges - 1, static_cast<float>(previous - score)};
      previous = score;
      QCOMPARE(matches.costliestMerge(cut).value_or(MergeCost{}).node, costliest.node);
    }
    QVERIFY(costliest.lost > 0);
  }

  void heightsKeepTheSharesOfTheFactors() {
    std::vector<double> heights(9'990);
    std::iota(heights.rbegin(), heights.rend(), 1.0);
    const std::vector<CutRule> cuts = curveCuts(heights, 10'000);
    QCOMPARE(cuts.size(), 24U);
    for (int i = 0; i < 12; ++i) QVERIFY(std::abs(10'000 - cuts[12 + i].value - 10'000 / cuts[i].value) < 10);
  }

  void tiedOrMissingHeightsStillGiveTwelveCuts() {
    for (const std::vector<double>& heights :
         {std::vector<double>(), std::vector<double>(90, 0), {0, 0, 0, 0.5, 0.5}}) {
      const std::vector<CutRule> cuts = curveCuts(heights, std::ssize(heights) + 1);
      QCOMPARE(cuts.size(), 24U);
      for (int i = 13; i < 24; ++i) QVERIFY(cuts[i].value > cuts[i - 1].value);
    }
  }

  void aStreamedBudgetFindsTheHeightThatSortingDoes() {
    Linkage tree;
    for (const double number : randomPoints(30, 1, 4).values) {
      // Spread, tied, and so close that only the last bits differ.
      for (const double height : {std::abs(number), 0.0, 0.7, 1 + 1e-13 * number})
        tree.merges.push_back({0, 0, height, 2});
    }
    std::ranges::sort(tree.merges, {}, &Merge::height);
    const TreeStream stream = [&](const auto& take) {
      take(tree);
      return 125;
    };
    for (const int mostHeights : {2, 1000}) {
      const auto heightFor = [&](double vectors) {
        return streamedHeightForBudget({.value = vectors}, stream, mostHeights);
      };
      for (int merges = 1; merges <= 120; ++merges) QVERIFY(heightFor(125 - merges) == tree.merges[merges - 1].height);
      QCOMPARE(heightFor(200), 0);
      QVERIFY_THROWS_EXCEPTION(Error, heightFor(4));
    }
  }

  void intervalsAreStudents_data() {
    QTest::addColumn<int>("count");
    QTest::addColumn<double>("quantile");
    // scipy.stats.t.ppf(0.975, count - 1)
    for (const auto& [count, quantile] : {std::pair(2, 12.70620474),
                                          {3, 4.30265273},
                                          {6, 2.57058184},
                                          {31, 2.04227246},
                                          {32, 2.03951345},
                                          {225, 1.97061096}}) {
      QTest::addRow("%d", count) << count << quantile;
    }
  }

  void intervalsAreStudents() {
    QFETCH(int, count);
    QFETCH(double, quantile);
    // One change of c among zeros has both a mean and a standard error of c / count.
    std::vector<double> changes(count);
    changes[0] = 0.01 * count;
    const Interval interval = intervalOfMean(changes);
    QVERIFY(std::abs(interval.low - 0.01 * (1 - quantile)) < 1e-8);
    QVERIFY(std::abs(interval.high - 0.01 * (1 + quantile)) < 1e-8);
  }

  void noLuckyOrUnluckyPointChoosesTheCut() {
    const ScoreReport lucky =
        reportWith({{Height, 10, 0.91}, {Height, 20, 0.85}, {Height, 30, 0.92}, {Height, 40, 0.95}});
    QCOMPARE(smallestCutKeeping(lucky, 0.9)->vectors, 30);
    const ScoreReport unlucky =
        reportWith({{Height, 10, 0.8}, {Height, 20, 0.94}, {Height, 30, 0.88}, {PoolFactor, 25, 1}});
    QCOMPARE(smallestCutKeeping(unlucky, 0.9)->vectors, 20);
    QCOMPARE(smallestCutKeeping(unlucky, 0.95)->vectors, 25);
    QCOMPARE(smallestCutKeeping(lucky, 0.96), nullptr);
  }
};

QTEST_GUILESS_MAIN(ScoreTest)
#include "ScoreTest.moc"
