#include <unistd.h>

#include <QTemporaryDir>
#include <QTest>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "comparison/ComparisonCsv.h"
#include "io/arrays/InputFile.h"
#include "io/hdf5/Hdf5Writer.h"
#include "pipeline/FileCorpus.h"
#include "pipeline/LinkFile.h"
#include "pipeline/Writer.h"
#include "run/LinkSets.h"
#include "support/Oracle.h"

using namespace coppice;
namespace fs = std::filesystem;

namespace {

constexpr std::int32_t width = 200;
constexpr SetIndex setCount = 600;
constexpr SetIndex badSet = 333;
constexpr Recipe recipe{Metric::Euclidean, 0};
constexpr EngineOptions onCpu{BackendChoice::Cpu};

oracle::Matrix pointsOfSet(SetIndex set) {
  oracle::Matrix points = oracle::randomPoints(static_cast<std::int32_t>(set % 13), width, set);
  if (set == badSet) points(5, 7) = NAN;
  return points;
}

std::string contentOf(const fs::path& path) {
  const InputFile file(path);
  return file.text(0, file.size());
}

/// The exit status and all output of coppice-cli on a card that makes wrong trees.
std::pair<int, QString> runWithWrongCard(const QString& line) {
  // ThreadSanitizer mistakes this process for the child once QProcess has started one.
  const std::string command = fmt::format("'{}' {} --skip-bad >said.txt 2>&1", CLI_WITH_WRONG_CARD, line.toStdString());
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor): a fixed command
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, QString::fromStdString(contentOf("said.txt"))};
}

}  // namespace

class PipelineTest : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  std::unique_ptr<Source> source_;
  Linker linker_{onCpu};

  void link(SetQueue& queue, const std::function<void(LinkedBatch&)>& deliver, const Progress& progress = {}) {
    linkSets(FileCorpus(*source_), queue, &linker_, {recipe}, deliver, progress);
  }

private slots:
  void initTestCase() {
    fs::current_path(folder_.path().toStdString());
    Hdf5Writer file("in.h5");
    file.create("x", Hdf5Writer::Type::Float64, 1000, width);
    file.create("lengths", Hdf5Writer::Type::Int32, setCount);
    for (SetIndex set = 0; set < setCount; ++set) {
      const oracle::Matrix points = pointsOfSet(set);
      file.append<double>("x", points.values);
      file.append<std::int32_t>("lengths", {&points.rows, 1});
    }
    file.close();
    file.commit();
    source_ = std::make_unique<Source>("in.h5");
  }

  void everySetGetsItsOwnTreeInOrder() {
    SetQueue queue(setRange(0, setCount));
    std::vector<SetIndex> order;
    std::vector<LinkedSet> results;
    std::vector<std::size_t> sizes;
    std::atomic<double> share = 0;
    const auto keep = [&](LinkedBatch& batch) {
      std::ranges::copy(batch.sets, std::back_inserter(order));
      std::ranges::move(batch.results, std::back_inserter(results));
      sizes.push_back(batch.sets.size());
    };
    link(queue, keep, {.listener = [&](double now) { share = now; }});
    QCOMPARE(order, setRange(0, setCount));
    QVERIFY(sizes.size() > 2 && sizes.size() < 10 && sizes[0] == 1);
    QCOMPARE(share.load(), 1.0);
    for (const SetIndex set : order) {
      QCOMPARE(results[set].fault.starts_with("row 5"), set == badSet);
      if (set == badSet) continue;
      QCOMPARE(results[set].tree.leaves, set % 13);
      QVERIFY(!oracle::rejectedMerge(results[set].tree, oracle::distances(pointsOfSet(set), recipe.metric)));
    }
  }

  void aPromotedSetGoesFirstAndOnlyOnce() {
    using Sets = std::vector<SetIndex>;
    SetQueue queue({4, 5, 6, 7, 8});
    const auto upTo = [&](SetIndex last) { return queue.take([=](SetIndex set) { return set <= last; }); };
    queue.promote(7);
    QCOMPARE(upTo(9), Sets{7});
    queue.promote(7);
    QCOMPARE(upTo(0), Sets{4});
    queue.promote(4);
    QCOMPARE(upTo(9), Sets({5, 6, 8}));
    QCOMPARE(upTo(9), Sets{});
  }

  void nothingIsDeliveredAfterACancel() {
    SetQueue queue(setRange(0, setCount));
    std::stop_source stop;
    int batches = 0;
    const auto cancel = [&](LinkedBatch&) {
      ++batches;
      stop.request_stop();
    };
    QVERIFY_THROWS_EXCEPTION(Cancelled, link(queue, cancel, {stop.get_token()}));
    QCOMPARE(batches, 1);
  }

  void aFailureInDeliveryReachesTheCaller() {
    SetQueue queue(setRange(0, setCount));
    QVERIFY_THROWS_EXCEPTION(std::range_error, link(queue, [](LinkedBatch&) { throw std::range_error("full"); }));
  }

  void aBadSetLeavesNoOutput() {
    QVERIFY_THROWS_EXCEPTION(
        Error, linkFile(*source_, {{{OutputFormat::TreesHdf5, "bad.h5"}}, {{{recipe}}, {}, false, onCpu}}));
    QVERIFY(!fs::exists("bad.h5"));
  }

  void aWrongTreeFailsVerifyWithStatus1AndNoOutput() {
    std::ofstream("old.h5") << "old";
    for (const QString verb : {"link", "pool"}) {
      const auto [status, said] = runWithWrongCard(verb + " in.h5 -o old.h5 --backend cuda --verify");
      QCOMPARE(status, 1);
      QVERIFY2(said.contains("in.h5: set 12: merge 10 of its tree fails") && said.contains("Wrong card"),
               qPrintable(said));
      QCOMPARE(contentOf("old.h5"), "old");
    }
    QCOMPARE(runWithWrongCard("link in.h5 -o old.h5 --backend cuda").first, 0);
  }

  void aWrongTreeOfOursFailsCompareWithStatus1() {
    QCOMPARE(runWithWrongCard("link in.h5 -o right.h5 --backend cpu --verify").first, 0);
    const auto [status, said] = runWithWrongCard("compare in.h5 right.h5 --backend cuda");
    QCOMPARE(status, 1);
    QVERIFY2(said.contains("Coppice's own fails the replay at merge 10"), qPrintable(said));
  }

  /// A network file system reports a full disk on closing. Here closing fails because it has been done already.
  void aFailureOnClosingShowsBeforeTheCommit() {
    const auto writer = textWriter(*source_, {}, {OutputFormat::LabelsCsv, "late.csv"});
    for (const auto& open : fs::directory_iterator("/proc/self/fd")) {
      if (fs::read_symlink(open).extension() == ".part") ::close(std::stoi(open.path().filename()));
    }
    QVERIFY_THROWS_EXCEPTION(Error, writer->close({}));
  }

  void verdictsNeverReplaceTheFileOfLengths() {
    std::ofstream("lengths.json") << '[' << source_->totalRows() << ']';
    const Source source("in.h5", {.lengths = "lengths.json"});
    QVERIFY_THROWS_EXCEPTION(Error, writeComparisonCsv("lengths.json", source, {}));
  }

  void exportingStoredTreesGivesWhatLinkingGives() {
    const Recipe protecting{Metric::Cosine, 2};
    const CutRule cut{CutRule::Kind::PoolFactor, 2.5};
    const std::vector<Output> outputs{{OutputFormat::TreesHdf5, "trees.h5"},
                                      {OutputFormat::TreesCsv, "trees.csv"},
                                      {OutputFormat::LabelsCsv, "labels.csv"},
                                      {OutputFormat::PooledHdf5, "pooled.h5"}};
    FileJob job{outputs, {{{protecting, cut, {.lengthPower = 1}}}, {}, true, onCpu}, {}, true};
    const FileSummary summary = linkFile(*source_, job);
    QCOMPARE(summary.skipped, 1);
    const StoredResult stored = readResult("trees.h5");
    Trees trees{std::vector<const Linkage*>(setCount)};
    for (std::size_t i = 0; i < stored.sets.size(); ++i) trees.ofSet[stored.sets[i]] = &stored.trees[i];
    job.trees = &trees;
    for (const Output& output : outputs) {
      job.outputs = {{output.format, "again-" + output.path.string()}};
      linkFile(*source_, job);
    }
    QVERIFY(readResult("again-trees.h5").trees == stored.trees);
    QVERIFY(contentOf("again-trees.csv") == contentOf("trees.csv"));
    QVERIFY(contentOf("again-labels.csv") == contentOf("labels.csv"));
    SetBatch linked;
    SetBatch exported;
    Source("pooled.h5").read(setRange(0, summary.sets), Metric::Cosine, linked);
    Source("again-pooled.h5").read(setRange(0, summary.sets), Metric::Cosine, exported);
    QCOMPARE(linked.memory.span().size(), summary.clusters * width * sizeof(float));
    QVERIFY(std::ranges::equal(linked.memory.span(), exported.memory.span()));
  }

  void anExportNeverReplacesItsSourceOrOutlivesACancel() {
    QVERIFY_THROWS_EXCEPTION(Error, linkFile(*source_, {{{OutputFormat::TreesCsv, "./in.h5"}}}));
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, linkFile(*source_, {{{OutputFormat::TreesHdf5, "no.h5"}}}, {stop.get_token()}));
    QVERIFY(!fs::exists("no.h5"));
  }
};

QTEST_APPLESS_MAIN(PipelineTest)
#include "PipelineTest.moc"
