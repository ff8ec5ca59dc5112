#include <QTest>
#include <array>
#include <cmath>

#include "Sets.h"
#include "core/Error.h"
#include "ward/Linker.h"
#include "ward/cuda/CudaBackend.h"

using namespace coppice;

namespace {

constexpr int workingCard = 0;
constexpr int failingCard = 1;
constexpr int missingCard = 2;
constexpr int vastFailingCard = 3;

/// Holds sets of up to so many rows, and marks those that it links with a number of leaves that none has.
class MockCard final : public Backend {
public:
  static constexpr std::int32_t mark = 777;

  MockCard(bool fails, double mostRows) : fails_(fails), mostRows_(mostRows) {}

  [[nodiscard]] std::string name() const override { return "Mock card"; }
  [[nodiscard]] double bytesNeeded(std::int32_t rows, std::int32_t /*columns*/, Metric /*metric*/) const override {
    return rows;
  }
  [[nodiscard]] double bytesAvailable() const override { return mostRows_; }

  [[nodiscard]] std::vector<LinkedSet> checkAndLink(std::span<const SetView> sets, const Recipe& /*recipe*/,
                                                    const std::optional<CutRule>& /*cut*/,
                                                    const Progress& /*progress*/) override {
    if (fails_) throw Error("it fell off the bus");
    return std::vector(sets.size(), LinkedSet{.tree = {.leaves = mark}});
  }

private:
  bool fails_;
  double mostRows_;
};

}  // namespace

/// Defined here, it keeps the real one out of this program.
std::unique_ptr<Backend> coppice::openCudaBackend(int device, const cuda::Tuning& /*tuning*/) {
  if (device == missingCard) throw Error("no driver");
  return std::make_unique<MockCard>(device != workingCard, device == vastFailingCard ? maxRows : 20);
}

class FallbackTest : public QObject {
  Q_OBJECT

  oracle::Matrix small_ = oracle::randomPoints(10, 3, 1);
  oracle::Matrix large_ = oracle::randomPoints(30, 3, 2);
  std::array<SetView, 2> both_{small_.view(), large_.view()};

private slots:
  void withoutACardAutoGivesTheReasonAndCudaFails() {
    const EngineStatus status = Linker({BackendChoice::Auto, missingCard, 1}).status();
    QVERIFY(!status.onGpu);
    QCOMPARE(status.name, "CPU, 1 thread");
    QCOMPARE(status.reason, "no driver");
    QVERIFY_THROWS_EXCEPTION(Error, Linker({BackendChoice::Cuda, missingCard}));
  }

  /// It comes before the others that open a card, as it needs a process in which no card has been started.
  void autoStartsCudaOnlyForAJobThatRepaysIt() {
    const Workload brief{1e8, 128};
    QVERIFY(!Linker({}, brief).status().onGpu);
    QVERIFY(Linker({}, Workload{1e12, 128}).status().onGpu);
    QVERIFY(Linker({}).status().onGpu);
    QVERIFY(Linker({BackendChoice::Cuda}, Workload{1, 1}).status().onGpu);

    QVERIFY2(Linker({}, brief).status().onGpu, "a running card is not charged for starting");
    QVERIFY(!Linker({}, Workload{1e4, 128}).status().onGpu);
  }

  void autoChoosesAlikeOnAnyNumberOfThreads() {
    for (int power = 20; power < 36; ++power) {
      const Workload workload{std::ldexp(1, power), 128};
      QCOMPARE(Linker({.threads = 1}, workload).status().onGpu, Linker({}, workload).status().onGpu);
    }
  }

  void aFailingCardHandsOverToTheCpu() {
    Linker linker({BackendChoice::Auto, failingCard});
    QCOMPARE(sets::flawOf(linker.link(both_, {})[0].tree, small_, Metric::Cosine), "");
    QVERIFY(!linker.status().onGpu);
    QCOMPARE(linker.status().reason, "Mock card failed: it fell off the bus");
    QVERIFY_THROWS_EXCEPTION(Error, (void)Linker({BackendChoice::Cuda, failingCard}).link(both_, {}));
  }

  void aSetFromAFailedCardMustStillFitTheCpu() {
    const oracle::Matrix vast = oracle::randomPoints(2'000'000, 1, 3);
    const auto results =
        Linker({BackendChoice::Auto, vastFailingCard}).link(std::array{small_.view(), vast.view()}, {});
    QCOMPARE(sets::flawOf(results[0].tree, small_, Metric::Cosine), "");
    QVERIFY(QString::fromStdString(results[1].fault).contains("GiB are free (CPU"));
  }

  void aSetTooLargeForTheCardGoesToTheCpuWithAWarning() {
    const auto results = Linker({BackendChoice::Auto, workingCard}).link(both_, {});
    QCOMPARE(results[0].tree.leaves, MockCard::mark);
    QCOMPARE(sets::flawOf(results[1].tree, large_, Metric::Cosine), "");
    QVERIFY(results[1].warnings.at(0).text.ends_with("the CPU linked it"));
  }

  void underCudaSuchASetIsRefused() {
    const auto results = Linker({BackendChoice::Cuda, workingCard}).link(both_, {});
    QCOMPARE(results[0].tree.leaves, MockCard::mark);
    QVERIFY(QString::fromStdString(results[1].fault).contains("Mock card"));
  }
};

QTEST_APPLESS_MAIN(FallbackTest)
#include "FallbackTest.moc"
