#include "pipeline/ScoreFile.h"

#include <QTest>

#include "pipeline/LinkSets.h"
#include "pipeline/OpenSearch.h"

using namespace coppice;

/// The window scores the trees that it holds, and must get what the command gets while it streams.
class ScoreFileTest : public QObject {
  Q_OBJECT

  const Source source_{QFINDTESTDATA("../../../resources/sample/sample.h5").toStdString()};
  const Search search_ = openProbeSearch(source_);
  const ScoreJob job_{.settings = {.recipe = {.protect = 2}, .engine = {BackendChoice::Cpu}, .pooling = {1.5}}};

  [[nodiscard]] ForestPtr forestWithout(std::optional<SetIndex> bad) const {
    std::vector<SetResult> results;
    const auto keep = [&](LinkedBatch& batch) {
      for (std::size_t i = 0; i < batch.sets.size(); ++i) {
        const SetIndex set = batch.sets[i];
        results.push_back(set == bad ? SetResult{.set = set, .fault = "bad"}
                                     : SetResult{set, source_.rows(set), batch.results[i].tree});
      }
    };
    Linker linker(job_.settings.engine);
    SetQueue queue(setRange(0, source_.size()));
    linkSets(source_, queue, linker, {job_.settings.recipe}, keep);
    return Forest(source_.size()).with(std::move(results));
  }

private slots:
  void aForestScoresAsItsFileDoes() {
    const ScoreReport streamed = scoreFile(source_, search_, job_).report;
    const ForestPtr forest = forestWithout(std::nullopt);
    const ScoreReport held = scoreForest(source_, *forest, search_, job_);
    QCOMPARE(jsonOf(held), jsonOf(streamed));
    QVERIFY(held.rankings.hits == streamed.rankings.hits);
    const QueryScores scores = scoreQuery(source_, *forest, search_, 7, job_);
    for (std::size_t i = 0; i < streamed.cuts.size(); ++i) {
      QVERIFY(std::ranges::equal(scores.rankingAt(*forest, *streamed.cuts[i].cut), streamed.rankings.at(1 + i, 7)));
    }
  }

  void aBadSetOfAForestIsLeftOut() {
    const ScoreReport report = scoreForest(source_, *forestWithout(3), search_, job_);
    QCOMPARE(report.unpooled.vectors, source_.totalRows() - source_.rows(3));
    QCOMPARE(report.rankings.depth, std::min<std::int64_t>(source_.size() - 2, rankingDepth));
    QCOMPARE(std::ranges::count(report.rankings.hits, 3, &Hit::set), 0);
  }

  void progressReachesItsEndAndAStopEndsTheWork() {
    std::atomic<bool> finished = false;
    std::ignore = scoreFile(source_, search_, job_, {{}, [&](double share) {
                                                       if (share == 1) finished = true;
                                                     }});
    QVERIFY(finished);
    std::stop_source stop;
    const Progress stopping{stop.get_token(), [&](double /*share*/) { stop.request_stop(); }};
    QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = scoreFile(source_, search_, job_, stopping));
  }
};

QTEST_GUILESS_MAIN(ScoreFileTest)
#include "ScoreFileTest.moc"
