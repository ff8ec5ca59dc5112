#include <QTest>

#include "RankedCorpus.h"

using namespace coppice;
using namespace coppice::rig;
using cuda::ScoreTuning;
using oracle::Matrix;
using enum CutRule::Kind;
using enum Scalar;

namespace {

/// Out of order, with repeats, and with some that merge nothing.
const std::vector<CutRule> mixedCuts{{PoolFactor, 4}, {PoolFactor, 1},   {Height, 1},   {Clusters, 1},
                                     {Height, 1.3},   {PoolFactor, 1.5}, {Clusters, 7}, {PoolFactor, 4},
                                     {Height, 0},     {PoolFactor, 2}};

const std::vector<Form> exactForms{Form::Int8, Form::Float16, Form::Hamming, Form::Bit, Form::Float32};

void verifyExact(double error) {
  QVERIFY2(error < 1e-5, fmt::format("the worst error is {:.2g}", error).c_str());
}

/// A corpus that takes the route of the current row.
struct Corpus : RankedCorpus {
  Corpus() {
    QFETCH_GLOBAL(const ScoreTuning, route);
    tuning = route;
  }

  /// Documents with rows of length 1, every third of which is shorter, and queries that straddle the strips.
  void addUsual(int columns, Scalar type, Scalar queryType, int protect = 0) {
    for (const int rows : {0, 1, 2, 3, 8, 9, 16, 17, 0, 33, 70}) {
      addDocument(evenTokens(rows, columns, rows, rows % 3 == 0 ? 0.5 : 1), type, protect);
    }
    for (const int rows : {1, 63, 32, 3, 300}) addQuery(tokens(rows, columns, 900 + rows), queryType);
  }
};

bool takesTheUsualRoute() {
  QFETCH_GLOBAL(const ScoreTuning, route);
  return route.usesWarpgroups && route.mostColumnsMultiplied == ScoreTuning().mostColumnsMultiplied;
}

}  // namespace

class CardScoringTest : public QObject {
  Q_OBJECT

private slots:
  void initTestCase_data() {
    QTest::addColumn<ScoreTuning>("route");
    QTest::newRow("as tuned") << ScoreTuning{};
    QTest::newRow("as on older cards") << ScoreTuning{.usesWarpgroups = false};
    QTest::newRow("walking every tree") << ScoreTuning{.mostColumnsMultiplied = 0, .productGroups = 3};
    QTest::newRow("multiplying every cluster, in small chunks")
        << ScoreTuning{.mostColumnsMultiplied = maxDimensions, .chunkBytes = 200'000};
  }

  void initTestCase() { startCard(); }

  void scoresAreThoseOfPoolingByHand_data() {
    QTest::addColumn<Scalar>("type");
    QTest::addColumn<Scalar>("queryType");
    QTest::addColumn<int>("columns");
    for (const Scalar type : {Float16, BFloat16, Float32, Float64}) {
      for (const int columns : {3, 128, 129})
        QTest::addRow("%s, %d", std::string(nameOf(formOf(type))).c_str(), columns) << type << type << columns;
    }
    QTest::newRow("float32 queries") << Float16 << Float32 << 40;
    QTest::newRow("float16 queries") << Float32 << Float16 << 96;
    QTest::newRow("proteins") << Float16 << Float16 << 1024;
  }

  void scoresAreThoseOfPoolingByHand() {
    QFETCH(const Scalar, type);
    QFETCH(const Scalar, queryType);
    QFETCH(const int, columns);
    for (const auto& [protect, pooling] : {std::pair(0, Pooling{}), {2, {1}}, {1, {1.5}}}) {
      Corpus corpus;
      corpus.addUsual(columns, type, queryType, protect);
      verifyExact(corpus.worstError(corpus.task(mixedCuts, pooling)));
      verifyExact(corpus.worstError(corpus.task({}, pooling)));
    }
  }

  void formsScoreAsTheirFilesWould_data() {
    QTest::addColumn<Scalar>("type");
    QTest::addColumn<int>("columns");
    QTest::addColumn<bool>("rotates");
    QTest::newRow("float16") << Float16 << 128 << false;
    QTest::newRow("float32, rotated") << Float32 << 21 << true;
    QTest::newRow("wide") << BFloat16 << 300 << false;
    QTest::newRow("wide, rotated") << Float16 << 131 << true;
  }

  void formsScoreAsTheirFilesWould() {
    QFETCH(const Scalar, type);
    QFETCH(const int, columns);
    QFETCH(const bool, rotates);
    Corpus corpus;
    corpus.addUsual(columns, type, type, 1);
    const Pooling pooling{.rotation = rotates ? someRotation(columns) : Rotation{}};
    verifyExact(corpus.worstError(corpus.task(mixedCuts, pooling, exactForms)));
  }

  void plaidScoresAsOnTheCpu() {
    for (const int columns : {24, 130}) {
      Corpus corpus;
      corpus.addUsual(columns, Float16, Float16);
      const Pooling pooling{.rotation = someRotation(columns)};
      const ScoreTask task = corpus.task(mixedCuts, pooling, {Form::Plaid1, Form::Plaid2, Form::Plaid4});
      const std::vector<Hit> ours = corpus.onCard(task).hits;
      const std::vector<Hit> theirs = corpus.inBatchesOf(99, task, BackendChoice::Cpu).hits;
      // The card takes the products in float16, so a vector midway between two centroids may go to the other.
      std::size_t near = 0;
      for (std::size_t i = 0; i < ours.size(); ++i) {
        near += ours[i].score == theirs[i].score || std::abs(ours[i].score / theirs[i].score - 1) < 1e-3 ? 1 : 0;
      }
      QVERIFY2(near > 0.97 * ours.size(), fmt::format("{} of {} are near", near, ours.size()).c_str());
    }
  }

  void aScoreDependsOnNoBatchNoOtherCutAndNoOtherForm() {
    for (const int columns : {100, 300}) {
      Corpus corpus;
      // Narrow rows are summed in another order on their way into a walk, which is why no real route walks them.
      if (columns <= 128 && corpus.tuning.mostColumnsMultiplied < columns) continue;
      corpus.addUsual(columns, Float16, Float16);
      const ScoreTask task = corpus.task(mixedCuts, {}, {Form::Float16, Form::Int8, Form::Bit, Form::Plaid2});
      const Rankings whole = corpus.onCard(task);
      if (takesTheUsualRoute()) QVERIFY(corpus.inBatchesOf(3, task).hits == whole.hits);
      for (int level = 1; level < task.levels(); level += 3) {
        const Form form = task.forms[(level - 1) / mixedCuts.size()];
        const Rankings lone = corpus.onCard(corpus.task({mixedCuts[(level - 1) % mixedCuts.size()]}, {}, {form}));
        QVERIFY(std::ranges::equal(lone.at(0, 4), whole.at(0, 4)));
        QVERIFY(std::ranges::equal(lone.at(1, 4), whole.at(level, 4)));
      }
    }
  }

  void extremesStayExact_data() {
    QTest::addColumn<int>("rows");
    QTest::addColumn<int>("columns");
    QTest::addColumn<int>("queryRows");
    QTest::addColumn<double>("length");
    QTest::newRow("a long set") << 2500 << 16 << 5 << 1.0;
    QTest::newRow("a long query") << 9 << 16 << 5000 << 1.0;
    QTest::newRow("the widest rows") << 5 << 65'536 << 3 << 1.0;
    QTest::newRow("huge numbers") << 30 << 16 << 5 << 1e25;
    QTest::newRow("tiny numbers") << 30 << 16 << 5 << 1e-25;
    QTest::newRow("negative scores") << 30 << 64 << 5 << -1.0;
  }

  void extremesStayExact() {
    QFETCH(const int, rows);
    QFETCH(const int, columns);
    QFETCH(const int, queryRows);
    QFETCH(const double, length);
    for (const Scalar type : {BFloat16, Float32}) {
      Corpus corpus;
      corpus.addDocument(tokens(rows, columns, 1, length), type);
      corpus.addQuery(tokens(queryRows, columns, 2), type);
      for (const double power : {0, 2}) verifyExact(corpus.worstError(corpus.task(mixedCuts, {power})));
    }
  }

  void rowsThatCancelKeepTheirDigits() {
    Corpus corpus;
    for (const double rest : {0.0, 1e-5}) {
      Matrix rows = oracle::randomPoints(4, 39, 1);
      for (int k = 0; k < rows.columns; ++k) {
        rows(2, k) = -rows(0, k);
        rows(3, k) = rest * rows(3, k) - rows(1, k);
      }
      corpus.addDocument(rows, Float32);
    }
    corpus.addDocument(Matrix{3, 39}, Float32);
    corpus.addQuery(tokens(20, 39, 2), Float32);
    verifyExact(corpus.worstError(corpus.task({{Clusters, 1}, {Clusters, 2}}, {1})));
    // However many cuts the cancelling cluster stands at, it must count at no other.
    for (std::vector<CutRule> cuts{{Clusters, 4}, {Clusters, 2}}; cuts.size() < 14;) {
      cuts.push_back({Clusters, 1});
      verifyExact(corpus.worstError(corpus.task(cuts, {1})));
    }
  }

  void moreCutsThanAWarpHasLanes() {
    Corpus corpus;
    for (int i = 0; i < 700; ++i) corpus.addDocument(evenTokens(i % 100 == 0 ? 150 : 4, 8, i), Float16);
    corpus.addQuery(tokens(7, 8, 1000), Float16);
    std::vector<CutRule> cuts;
    for (int i = 0; i < 35; ++i) cuts.push_back({Clusters, 1.0 + i * 13 % 35 * 4});
    ScoreTask task = corpus.task(cuts, {1}, {Form::Float16, Form::Bit});
    task.depth = ScoreTask::mostDepth;
    verifyExact(corpus.worstError(task));
  }

  void tiesRankByNameAcrossChunksAndAQuerySkipsItsOwnSet() {
    Corpus corpus;
    for (int i = 0; i < 100; ++i) corpus.addDocument(tokens(3, 8, i), Float16);
    corpus.copies = takesTheUsualRoute() ? 700 : 101;
    corpus.addQuery(tokens(2, 8, 1000), Float16);
    const ScoreTask task = corpus.task({{PoolFactor, 2}}, {1});
    const Rankings all = corpus.onCard(task);
    if (takesTheUsualRoute()) QVERIFY(all.hits == corpus.inBatchesOf(70'000, task).hits);
    QCOMPARE(all.at(0, 0).front().score, all.at(0, 0).back().score);

    corpus.search.queries.ownSets = {all.at(0, 0)[0].set};
    QVERIFY(std::ranges::equal(corpus.onCard(task).at(0, 0).first(99), all.at(0, 0).subspan(1)));
  }

  void onlyShortlistedDocumentsAreRanked() {
    Corpus corpus;
    for (int i = 0; i < 3; ++i) corpus.addDocument(evenTokens(9, 8, i), Float16);
    for (int i = 0; i < 3; ++i) corpus.addQuery(tokens(4, 8, 10 + i), Float16);
    const Shortlists shortlists{{0, 2, 2, 3}, {0, 2, 2}};
    ScoreTask task = corpus.task({{PoolFactor, 2}}, {}, {Form::Hamming});
    task.shortlists = &shortlists;
    task.withUnpooled = false;
    const Rankings ours = corpus.onCard(task);
    const Rankings theirs = corpus.inBatchesOf(2, task, BackendChoice::Cpu);
    for (int query = 0; query < 3; ++query) {
      QCOMPARE(std::ssize(ours.at(1, query)), (std::array{1, 0, 2}[query]));
      QVERIFY(std::ranges::equal(ours.at(1, query), theirs.at(1, query)));
    }
  }

  void theFirstBadDocumentIsNamed_data() {
    QTest::addColumn<Form>("form");
    QTest::addColumn<double>("length");
    QTest::addColumn<QString>("cause");
    QTest::newRow("overflow") << Form::Float32 << 1e30 << "overflow";
    QTest::newRow("clipped") << Form::Int8 << 9.0 << "too large for int8";
    QTest::newRow("rounded away") << Form::Int8 << 1e-4 << "too small for int8";
  }

  void theFirstBadDocumentIsNamed() {
    QFETCH(const Form, form);
    QFETCH(const double, length);
    QFETCH(const QString, cause);
    Corpus corpus;
    for (const double itsLength : {1.0, length, 1e100}) corpus.addDocument(evenTokens(5, 8, 1, itsLength), Float64);
    corpus.addQuery(tokens(2, 8, 2, 1e10), Float32);
    const ScoreTask task = corpus.task(mixedCuts, {0}, {form});
    try {
      std::ignore = corpus.onCard(task);
      QFAIL("it gave rankings");
    } catch (const BadDocument& bad) {
      QCOMPARE(bad.set, 1);
      QVERIFY2(QString(bad.what()).contains(cause), bad.what());
    }
    QVERIFY_THROWS_EXCEPTION(BadDocument, std::ignore = corpus.inBatchesOf(1, task));
  }

  void aStopEndsScoring() {
    Corpus corpus;
    corpus.addUsual(8, Float16, Float16);
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = corpus.onCard(corpus.task(mixedCuts, {}), {stop.get_token()}));
  }
};

QTEST_GUILESS_MAIN(CardScoringTest)
#include "CardScoringTest.moc"
