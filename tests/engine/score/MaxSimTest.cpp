#include <hwy/targets.h>

#include <QTest>
#include <cmath>
#include <numeric>

#include "compute/Parallel.h"
#include "pool/FindRotation.h"
#include "score/QueryScores.h"
#include "score/Scorer.h"
#include "score/TokenMatches.h"
#include "score/cpu/CpuScoreBackend.h"
#include "score/plaid/PlaidModel.h"
#include "support/MaxSim.h"

using namespace coppice;
using namespace coppice::oracle;
using enum CutRule::Kind;
using enum Form;

namespace {

const std::vector<Form> exactForms{Float16, Int8, Bit, Float32, Hamming};
const std::vector<CutRule> manyCuts{{PoolFactor, 4}, {PoolFactor, 1},   {Height, 1.2}, {Clusters, 1},
                                    {Height, 1.5},   {PoolFactor, 1.5}, {Clusters, 7}, {PoolFactor, 4},
                                    {Height, 1.35},  {PoolFactor, 2}};

bool isNear(double actual, double expected) {
  return actual == expected || std::abs(actual - expected) <= 1e-5 * std::max(1.0, std::abs(expected));
}

double lengthOf(const Matrix& rows, int row) {
  return std::sqrt(product(rows, row, rows, row));
}

/// Each row has this length, in numbers that float32 holds.
std::vector<Matrix> randomSets(const std::vector<std::int32_t>& sizes, int width, unsigned seed, double length = 1) {
  std::vector<Matrix> sets;
  for (const std::int32_t rows : sizes) {
    Matrix& set = sets.emplace_back(randomPoints(rows, width, ++seed));
    for (int row = 0; row < rows; ++row) {
      const double factor = length / lengthOf(set, row);
      for (int k = 0; k < width; ++k) set(row, k) = static_cast<float>(set(row, k) * factor);
    }
  }
  return sets;
}

/// What an index with this codebook gives back.
Matrix decoded(const Matrix& vectors, const PlaidCodebook& codebook, Form form) {
  const Matrix centroids{static_cast<std::int32_t>(codebook.centroids.size() / vectors.columns),
                         vectors.columns,
                         {codebook.centroids.begin(), codebook.centroids.end()}};
  const PlaidBuckets& buckets = codebook.bucketsFor(form);
  Matrix seen = vectors;
  for (int row = 0; row < vectors.rows; ++row) {
    const double best = bestProduct(vectors, row, centroids);
    int nearest = 0;
    while (product(vectors, row, centroids, nearest) < best) ++nearest;
    for (int k = 0; k < vectors.columns; ++k) {
      const float residual = static_cast<float>(vectors(row, k)) - static_cast<float>(centroids(nearest, k));
      const auto bucket = std::ranges::count_if(buckets.cutoffs, [&](float cutoff) { return cutoff < residual; });
      seen(row, k) = centroids(nearest, k) + buckets.weights.at(bucket);
    }
    const double length = lengthOf(seen, row);
    for (int k = 0; k < vectors.columns; ++k) seen(row, k) /= length;
  }
  return seen;
}

/// Documents with the oracle's trees, and queries whose lengths straddle the kernel's panels.
struct Collection {
  explicit Collection(std::vector<Matrix> documentSets, std::int32_t protect = 0)
      : sets(std::move(documentSets)), queries(randomSets({1, 47, 3, 60, 17}, sets[0].columns, 900)) {
    std::vector<SetResult> results;
    std::vector<std::string> names;
    for (const Matrix& set : sets) {
      const std::int32_t leaves = std::max(set.rows - protect, 0);
      const Matrix points{leaves, set.columns, {set.values.end() - leaves * set.columns, set.values.end()}};
      results.push_back({std::ssize(results), set.rows, naiveWard(distances(points, Metric::Euclidean))});
      names.push_back(std::to_string(names.size()));
    }
    forest = Forest(std::ssize(sets)).with(std::move(results));
    for (SetIndex set = 0; set < forest->size(); ++set) {
      documents.push_back({set, sets[set].view(), &(*forest)[set]->tree});
    }
    search.documents = Names(names);
    for (const Matrix& query : queries) search.queries.addEvenRows(query.view(), maxRows, "q");
  }

  [[nodiscard]] Rotation rotation() const { return findRotation(std::array{queries[3].view()}); }

  /// `[documents][levels][queries]`
  [[nodiscard]] std::vector<float> scores(const ScoreTask& task) const {
    std::vector<float> all(documents.size() * task.levels() * task.search.queries.size(), NAN);
    openCpuScoreBackend(task)->score(documents, all.data(), {});
    return all;
  }

  [[nodiscard]] Rankings ranked(const ScoreTask& task) const {
    Scorer scorer(task, {BackendChoice::Cpu}, 0);
    scorer.add(documents);
    return scorer.rankings();
  }

  [[nodiscard]] Matrix stored(SetIndex set, const CutRule& rule, const Pooling& pooling, Form form) const {
    const bool isUnit = std::abs(lengthOf(sets[set], 0) - 1) < 0.05;
    const Linkage& tree = *documents[set].tree;
    const double power = plaidBits(form) > 0 ? 1 : pooling.lengthPower.value_or(isUnit ? 1 : 0);
    return seenIn(form, rotated(pooled(sets[set], tree, cutBy(tree, rule), power), pooling.rotation));
  }

  /// How far each score is from the naive one, as a share of the most that the score could be.
  [[nodiscard]] std::vector<double> errors(const ScoreTask& task) const {
    const std::vector<float> actual = scores(task);
    std::vector<double> errors;
    const auto compare = [&](const Matrix& index, const Rotation& rotation, Form form) {
      double longest = 1e-30;
      for (int row = 0; row < index.rows; ++row) longest = std::max(longest, lengthOf(index, row));
      for (const Matrix& query : queries) {
        const Matrix asked = seenIn(form == Hamming ? Bit : Float32, rotated(query, rotation));
        const double error = std::abs(actual[errors.size()] - maxSim(asked, index));
        errors.push_back(std::isnan(error) ? 1 : form == Hamming ? error : error / (longest * query.rows));
      }
    };
    for (SetIndex set = 0; set < std::ssize(sets); ++set) {
      compare(sets[set], {}, Float32);
      for (const Form form : task.forms) {
        for (std::size_t cut = 0; cut < task.cuts.size(); ++cut) {
          Matrix index = stored(set, task.cuts[cut], task.pooling, form);
          if (plaidBits(form) > 0) index = decoded(index, task.plaid->codebooks[task.plaid->codebookOfCut[cut]], form);
          compare(index, task.pooling.rotation, form);
        }
      }
    }
    return errors;
  }

  [[nodiscard]] double worstError(const ScoreTask& task) const { return std::ranges::max(errors(task)); }

  [[nodiscard]] ScoreTask withPlaid(ScoreTask task) const {
    std::int64_t rows = 0;
    for (const Matrix& set : sets) rows += set.rows;
    task.plaid = trainPlaid(documents, rows, task, {});
    return task;
  }

  std::vector<Matrix> sets;
  std::vector<Matrix> queries;
  ForestPtr forest;
  std::vector<Document> documents;
  Search search;
};

}  // namespace

/// Every test runs on each instruction set that the processor has.
class MaxSimTest : public QObject {
  Q_OBJECT

private slots:
  void initTestCase_data() {
    QTest::addColumn<qint64>("target");
    for (const qint64 target : hwy::SupportedAndGeneratedTargets()) QTest::newRow(hwy::TargetName(target)) << target;
  }

  void init() {
    QFETCH_GLOBAL(qint64, target);
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
  }

  void everyFormScoresAsPoolingByHandWould_data() {
    QTest::addColumn<int>("width");
    QTest::addColumn<int>("protect");
    QTest::addColumn<double>("power");
    QTest::addColumn<bool>("rotate");
    QTest::newRow("one number") << 1 << 0 << 1.0 << false;
    QTest::newRow("plain means") << 7 << 2 << 0.0 << true;
    QTest::newRow("each set's own length") << 60 << 0 << -1.0 << true;
    QTest::newRow("longer than 1") << 129 << 1 << 1.2 << false;
    QTest::newRow("more signs than a byte counts") << 250 << 0 << 1.0 << false;
  }

  void everyFormScoresAsPoolingByHandWould() {
    QFETCH(int, width);
    QFETCH(int, protect);
    QFETCH(double, power);
    QFETCH(bool, rotate);
    std::vector<Matrix> sets = randomSets({1, 2, 3, 8, 13, width > 100 ? 14 : 37}, width, width);
    sets.push_back(randomSets({11}, width, 3, 0.8)[0]);
    // Repeated rows tie in the tree and in the products.
    std::copy_n(sets[4].values.begin(), 5 * width, sets[4].values.begin() + 6 * width);
    const Collection corpus(sets, protect);
    const Pooling pooling{power < 0 ? std::nullopt : std::optional(power), {}, rotate ? corpus.rotation() : Rotation()};
    QCOMPARE_LT(corpus.worstError({corpus.search, manyCuts, pooling, exactForms}), 2e-5);
    QCOMPARE_LT(corpus.worstError({corpus.search, {{PoolFactor, 3}}, pooling, {Bit, Float32}}), 1e-6);
    QCOMPARE_LT(corpus.worstError({corpus.search, {}, pooling, exactForms}), 1e-6);
  }

  void rowsThatCancelKeepTheirDigits() {
    std::vector<Matrix> sets = randomSets({2, 2, 4}, 19, 5);
    for (int k = 0; k < 19; ++k) {
      sets[0](1, k) = -sets[0](0, k);
      sets[1](1, k) = static_cast<float>(1e-5 * sets[1](1, k) - sets[1](0, k));
      sets[2](3, k) = static_cast<float>(1e-4 * sets[2](3, k) - sets[2](0, k) - sets[2](1, k) - sets[2](2, k));
    }
    const Collection corpus(sets);
    QCOMPARE_LT(corpus.worstError({corpus.search, {{Clusters, 1}, {Clusters, 2}}, {1}, exactForms}), 2e-5);
  }

  void theLargestIntegerProductsDoNotOverflow() {
    constexpr int width = 2000;
    Collection corpus({Matrix{1, width, std::vector<double>(width, 1)}});
    corpus.search.queries = {};
    corpus.search.queries.addEvenRows(corpus.sets[0].view(), maxRows, "q");
    const float score = corpus.scores({corpus.search, {{Clusters, 1}}, {0}, {Int8}})[1];
    QCOMPARE_LT(std::abs(score / (127.0 * width) - 1), 1e-4);
  }

  void theFirstSetThatInt8WouldClipIsNamed() {
    std::vector<Matrix> sets = randomSets({4, 4, 4, 4}, 7, 1);
    for (const int set : {1, 3}) sets[set](2, 0) = 1.5;
    const Collection corpus(sets);
    QCOMPARE_LT(corpus.worstError({corpus.search, {{Clusters, 1}}, {0}, {Int8}}), 2e-5);
    try {
      static_cast<void>(corpus.scores({corpus.search, {{PoolFactor, 1}}, {0}, {Bit, Int8}}));
      QFAIL("nothing was thrown");
    } catch (const BadDocument& bad) {
      QCOMPARE(bad.set, 1);
      QCOMPARE(bad.what(), causeOf(Misfit::TooLarge, Int8));
    }
  }

  void aScoreDoesNotDependOnTheOtherQueriesCutsOrForms() {
    const Collection corpus(randomSets({1, 30, 61}, 60, 2), 1);
    const Pooling pooling{.rotation = corpus.rotation()};
    const ScoreTask whole =
        corpus.withPlaid({corpus.search, manyCuts, pooling, {Float16, Int8, Bit, Hamming, Plaid1, Plaid4}});
    const std::vector<float> expected = corpus.scores(whole);
    Search lone{.documents = corpus.search.documents};
    lone.queries.addEvenRows(corpus.queries[3].view(), maxRows, "q");
    for (int form = 0; form < std::ssize(whole.forms); ++form) {
      for (const int cut : {0, 1, 3, 4}) {
        const auto actual = corpus.scores(corpus.withPlaid({lone, {manyCuts[cut]}, pooling, {whole.forms[form]}}));
        for (int set = 0; set < 3; ++set) {
          QVERIFY(actual[2 * set] == expected[set * whole.levels() * 5 + 3]);
          QVERIFY(actual[2 * set + 1] == expected[(set * whole.levels() + whole.levelOf(form, cut)) * 5 + 3]);
        }
      }
    }
  }

  void shortlistsGiveTheWantedQueriesTheirScores() {
    const Collection corpus(randomSets({9, 5, 20}, 19, 2));
    ScoreTask task{corpus.search, manyCuts, {}, exactForms};
    const std::vector<float> expected = corpus.scores(task);
    const Shortlists shortlists{{0, 2, 2, 5}, {0, 4, 1, 2, 3}};
    task.shortlists = &shortlists;
    const std::vector<float> actual = corpus.scores(task);
    for (int i = 0; i < std::ssize(actual); ++i) {
      const bool isWanted = std::ranges::count(shortlists[i / 5 / task.levels()], i % 5) > 0;
      QVERIFY(actual[i] == (isWanted ? expected[i] : 0));
    }
  }

  void theUnpooledSearchCanBeLeftOut() {
    const Collection corpus(randomSets({9}, 19, 2));
    ScoreTask task{corpus.search, manyCuts, {}, {Int8, Bit}};
    std::vector<float> expected = corpus.scores(task);
    std::fill_n(expected.begin(), corpus.queries.size(), 0);
    task.withUnpooled = false;
    QVERIFY(corpus.scores(task) == expected);
  }

  void plaidScoresWhatItsIndexWouldDecode() {
    const Collection corpus(randomSets({1, 2, 70, 80, 90, 75, 60, 85, 66}, 21, 4), 1);
    const Pooling pooling{0, {}, corpus.rotation()};
    const std::vector<CutRule> cuts{{PoolFactor, 1}, {PoolFactor, 8}, {PoolFactor, 2}};
    const ScoreTask task = corpus.withPlaid({corpus.search, cuts, pooling, {Plaid1, Plaid2, Plaid4}});
    QCOMPARE(task.plaid->codebookOfCut, (std::vector{0, 1, 0}));
    QCOMPARE(std::ssize(task.plaid->codebooks[0].centroids), plaidCentroids(529) * 21);
    // Centroids are compared in 16 bits, so a vector that is almost as near to two of them may get either.
    std::vector<double> errors = corpus.errors(task);
    std::ranges::sort(errors);
    QCOMPARE_LT(errors[errors.size() * 9 / 10], 1e-4);
    QCOMPARE_LT(errors.back(), 0.05);
  }

  void plaidLearnsTheWordsAndTheNoiseAroundThem() {
    constexpr int width = 64;
    constexpr double noise = 0.02;
    const Matrix words = randomSets({20}, width, 1)[0];
    std::vector<Matrix> sets;
    for (int set = 0; set < 150; ++set) {
      Matrix& rows = sets.emplace_back(scaled(randomPoints(20, width, set + 10), noise));
      std::ranges::transform(rows.values, words.values, rows.values.begin(), std::plus());
    }
    const Collection corpus(sets);
    const ScoreTask task = corpus.withPlaid({corpus.search, {{PoolFactor, 1}}, {}, {Plaid2}});
    const PlaidBuckets& buckets = task.plaid->codebooks[0].bucketsFor(Plaid2);
    // The quartiles of a normal number are at ±0.674, and the outer octiles at ±1.15. Centroids have noise too.
    QVERIFY(std::abs(buckets.cutoffs[1]) < 0.1 * noise && std::isinf(buckets.cutoffs[3]));
    QVERIFY(buckets.cutoffs[2] > 0.6 * noise && buckets.cutoffs[2] < 0.8 * noise);
    QVERIFY(buckets.weights[0] < -1.05 * noise && buckets.weights[0] > -1.35 * noise);

    hwy::SetSupportedTargetsForTest(HWY_STATIC_TARGET);
    withThreads(1, [&] {
      const PlaidCodebook again = corpus.withPlaid(task).plaid->codebooks[0];
      QVERIFY(again.centroids == task.plaid->codebooks[0].centroids);
      QVERIFY(again.bucketsFor(Plaid2).weights == buckets.weights);
    });
  }

  void theBestHundredDoNotDependOnBatchesOrOrder() {
    const Collection corpus(randomSets(std::vector<std::int32_t>(450, 4), 19, 1));
    const ScoreTask task{corpus.search, {{PoolFactor, 2}}, {}, {Hamming}};
    const std::vector<float> scores = corpus.scores(task);
    Scorer scorer(task, {BackendChoice::Cpu, 0, 1}, 0);
    for (int first = 440; first >= 0; first -= 10) scorer.add(std::span(corpus.documents).subspan(first, 10));
    const Rankings rankings = scorer.rankings();
    for (int ranking = 0; ranking < 10; ++ranking) {
      std::vector<Hit> hits;
      for (int set = 0; set < 450; ++set) hits.push_back({scores[set * 10 + ranking], set});
      std::ranges::sort(hits, std::greater(), [](Hit hit) { return std::pair(hit.score, std::to_string(hit.set)); });
      QVERIFY(std::ranges::equal(rankings.at(ranking / 5, ranking % 5), std::span(hits).first(rankingDepth)));
    }
  }

  void aStopEndsScoring() {
    const Collection corpus(randomSets({5, 6}, 19, 1));
    Scorer scorer({corpus.search, {{PoolFactor, 2}}}, {BackendChoice::Cpu}, 0);
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, scorer.add(corpus.documents, {stop.get_token()}));
  }

  void oneQueryRanksAtAnyCutWithTheCurvesBits() {
    const Collection corpus(randomSets({0, 1, 2, 9, 33, 70, 20}, 19, 3), 1);
    const std::vector<CutRule> cuts{{PoolFactor, 1}, {PoolFactor, 2.3}, {Height, 1.4}, {Clusters, 1}};
    for (const Form form : exactForms) {
      const Pooling pooling{{}, form, corpus.rotation()};
      const Rankings rankings = corpus.ranked({corpus.search, cuts, pooling, {form}});
      QueryScores scores(corpus.search, 3, pooling);
      scores.add(corpus.documents);
      QVERIFY(std::ranges::equal(scores.unpooledRanking(), rankings.at(0, 3)));
      for (std::size_t i = 0; i < cuts.size(); ++i) {
        QVERIFY(std::ranges::equal(scores.rankingAt(*corpus.forest, cuts[i]), rankings.at(1 + i, 3)));
        QCOMPARE(scores.rankOf(rankings.at(1 + i, 3)[4].set, *corpus.forest, cuts[i]), 4);
      }
    }
  }

  void tokenMatchesExplainTheScoreAtEveryCut() {
    const Collection corpus(randomSets({30}, 19, 8), 2);
    const Matrix& query = corpus.queries[4];
    const Matrix& rows = corpus.sets[0];
    const Linkage& tree = *corpus.documents[0].tree;
    const Rotation rotation = corpus.rotation();
    for (const auto& [form, unit] :
         {std::pair(Float16, 1.0), {Plaid2, 1}, {Int8, 127}, {Bit, std::sqrt(19)}, {Hamming, 19}}) {
      const TokenMatches matches(query.view(), corpus.documents[0], {{}, form, rotation});
      const Matrix asked = seenIn(form == Hamming ? Bit : Float32, rotated(query, rotation));
      double costliest = 0;
      double previous = -HUGE_VAL;
      for (std::int32_t merges = 0; merges < tree.leaves; ++merges) {
        const Cut cut{merges, tree.leaves - merges};
        const Matrix means = pooled(rows, tree, cut, 1);
        const Matrix seen = scaled(seenIn(form, rotated(means, rotation)), 1 / unit);
        const std::vector<std::int32_t> labels = rowLabels(leafLabels(tree, cut), 2);
        int token = 0;
        for (const TokenMatch& match : matches.at(cut)) {
          QVERIFY(isNear(match.before, bestProduct(query, token, rows)));
          QCOMPARE(matches.similarities(token)[match.rowBefore], match.before);
          QVERIFY(isNear(match.merged, bestProduct(query, token, means)));
          QVERIFY(isNear(match.after, bestProduct(asked, token, seen)));
          QVERIFY(isNear(match.after, product(asked, token++, seen, labels[match.rowAfter])));
          QCOMPARE(match.nodeAfter ? tree.sizeOf(*match.nodeAfter) : 1,
                   std::ranges::count(labels, labels[match.rowAfter]));
        }
        QCOMPARE(token, query.rows);
        costliest = std::max(costliest, previous - maxSim(asked, seen));
        previous = maxSim(asked, seen);
        QVERIFY(isNear(matches.costliestMerge(cut).value_or(MergeCost{}).lost, costliest));
      }
      QVERIFY(costliest > 0);
    }
  }
};

QTEST_GUILESS_MAIN(MaxSimTest)
#include "MaxSimTest.moc"
