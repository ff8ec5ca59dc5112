#include "compute/Parallel.h"

#include <QScopeGuard>
#include <QTest>
#include <atomic>
#include <mutex>
#include <semaphore>
#include <set>
#include <thread>

#include "Sets.h"
#include "compute/ThreadTeam.h"
#include "core/Error.h"
#include "ward/Linker.h"
#include "ward/cpu/Tuning.h"

using namespace coppice;
using namespace coppice::sets;

namespace {

using Work = std::function<void(std::int64_t, std::int64_t)>;

std::size_t threadsSeenInLoop() {
  std::mutex mutex;
  std::set<std::thread::id> seen;
  forEach(200, 1, [&](std::int64_t) {
    std::this_thread::yield();
    const std::scoped_lock lock(mutex);
    seen.insert(std::this_thread::get_id());
  });
  return seen.size();
}

}  // namespace

/// CI also runs this under ThreadSanitizer, where every loop is on plain threads.
class ParallelTest : public QObject {
  Q_OBJECT

  void loop(std::int64_t count, std::int64_t grain, const Work& work) {
    QFETCH(bool, onTeam);
    onTeam ? team_.forRuns(count, grain, work) : forRuns(count, grain, work);
  }

  static void addBothKinds() {
    QTest::addColumn<bool>("onTeam");
    QTest::newRow("this build's loops") << false;
    QTest::newRow("plain threads") << true;
  }

  ThreadTeam team_{4};

private slots:
  void everyItemIsVisitedOnce_data() { addBothKinds(); }
  void everyItemIsVisitedOnce() {
    for (const std::int64_t count : {0, 1, 2, 7, 64, 1001}) {
      for (const std::int64_t grain : {1, 3, 5000}) {
        std::vector<int> visits(count);
        loop(count, grain, [&](std::int64_t first, std::int64_t last) {
          for (std::int64_t i = first; i < last; ++i) ++visits.at(i);
        });
        QCOMPARE(visits, std::vector<int>(count, 1));
      }
    }
  }

  void aFailureReachesTheCaller_data() { addBothKinds(); }
  void aFailureReachesTheCaller() {
    const auto failAtTheEnd = [](std::int64_t, std::int64_t last) {
      if (last == 100) throw Error("no");
    };
    QVERIFY_THROWS_EXCEPTION(Error, loop(100, 1, failAtTheEnd));
  }

  void plainThreadsRunSideBySide() {
    // Twice, since the first loop must give its thread back.
    ThreadTeam pair(2);
    for (int turn = 0; turn < 2; ++turn) {
      std::binary_semaphore secondBegan(0);
      bool met = false;
      pair.forRuns(2, 1, [&](std::int64_t first, std::int64_t) {
        if (first == 1) return secondBegan.release();
        met = secondBegan.try_acquire_for(std::chrono::minutes(1));
      });
      QVERIFY(met);
    }
  }

  void nestedLoopsKeepToTheTeamsSize() {
    std::atomic<int> running = 0;
    std::atomic<bool> tooMany = false;
    team_.forRuns(3, 1, [&](std::int64_t, std::int64_t) {
      team_.forRuns(50, 1, [&](std::int64_t, std::int64_t) {
        if (++running > team_.size()) tooMany = true;
        std::this_thread::yield();
        --running;
      });
    });
    QVERIFY(!tooMany);
  }

  void loopsKeepToTheThreadsAskedFor() {
    const int cores = threadsFor(0);
    const auto lift = qScopeGuard([] { limitThreads(0); });
    withThreads(1, [] { QCOMPARE(threadsSeenInLoop(), 1); });
    limitThreads(1);
    QCOMPARE(threadsSeenInLoop(), 1);
    QCOMPARE(threadsFor(0), 1);
    limitThreads(10'000'000);
    QCOMPARE(threadsFor(10'000'000), cores);
    QCOMPARE(threadsAtHand(), cores);
  }

  /// The sizes reach every loop that the CPU engine shares among threads.
  void treesDoNotDependOnTheThreads() {
    const Narrowed small(oracle::randomPoints(200, 8, 1));
    const Narrowed large(oracle::randomPoints(tuning::rowsForChainAlone + 1, 2, 2));
    const Narrowed huge(oracle::randomPoints(tuning::rowsForEuclideanMatrix + 1, 2, 3));
    const std::array sets{small.view(), large.view(), small.view(), huge.view()};
    const auto alone = Linker({BackendChoice::Cpu, 0, 1}).link(sets, {Metric::Euclidean});
    const auto shared = Linker({BackendChoice::Cpu}).link(sets, {Metric::Euclidean}, {}, {{}, [](double) {}});
    for (std::size_t i = 0; i < sets.size(); ++i) {
      QCOMPARE(shared[i].tree.leaves, sets[i].rows);
      QVERIFY(alone[i].tree == shared[i].tree);
    }
  }
};

QTEST_APPLESS_MAIN(ParallelTest)
#include "ParallelTest.moc"
