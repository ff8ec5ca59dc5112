#include <cuda_runtime_api.h>

#include <QTest>
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <future>
#include <numeric>
#include <random>

#include "compute/cuda/Runtime.h"
#include "core/Error.h"
#include "support/BothBackends.h"
#include "support/Oracle.h"
#include "ward/cuda/CudaBackend.h"
#include "ward/cuda/DeviceWard.h"
#include "ward/cuda/Uploads.h"

using namespace coppice;
using cuda::Tuning;
using oracle::Matrix;

namespace {

Matrix rowsOf(const Matrix& points, std::int32_t rows, const std::function<std::int32_t(std::int32_t)>& pick) {
  Matrix picked{rows, points.columns};
  for (std::int32_t i = 0; i < rows * points.columns; ++i) {
    picked.values[i] = points(pick(i / points.columns), i % points.columns);
  }
  return picked;
}

Matrix symmetric(std::int32_t rows, const std::function<double(std::int32_t, std::int32_t)>& distance) {
  Matrix square{rows, rows};
  for (std::int32_t i = 0; i < rows; ++i) {
    for (std::int32_t j = 0; j < i; ++j) square(i, j) = square(j, i) = static_cast<float>(distance(i, j));
  }
  return square;
}

/// Sizes on both sides of every tile, warp and shared-memory edge, and sets full of ties.
std::vector<Matrix> raggedPoints() {
  std::vector<Matrix> sets;
  for (const std::int32_t rows : {2, 3, 33, 64, 65, 129, 256, 300, 301, 700}) {
    sets.push_back(oracle::randomPoints(rows, 37, rows));
  }
  const Matrix few = oracle::randomPoints(40, 37, 1);
  sets.push_back(rowsOf(few, 330, [](std::int32_t row) { return row * row % 40; }));
  sets.push_back(rowsOf(oracle::randomPoints(100, 37, 2), 250, [](std::int32_t row) { return row % 100; }));
  Matrix bits = oracle::randomPoints(280, 37, 3);
  for (double& value : bits.values) value = value > 0 ? 1 : 0;
  sets.push_back(bits);
  return sets;
}

std::vector<Matrix> hardMatrices() {
  std::mt19937 random(4);
  return {symmetric(400, [](int i, int j) { return std::sqrt(i + j); }),
          symmetric(150, [](int i, int j) { return std::sqrt(i + j); }),
          symmetric(333, [](int, int) { return 0; }),
          symmetric(333, [](int, int) { return 1; }),
          symmetric(390, [&](int, int) { return 2 + random() % 3; }),
          symmetric(350, [](int i, int j) { return std::pow(1.01, i) - std::pow(1.01, j); })};
}

std::vector<LinkedSet> link(Backend& backend, const std::vector<Matrix>& sets, Metric metric, const CutRule& cut = {}) {
  std::vector<SetView> views(sets.size());
  std::ranges::transform(sets, views.begin(), &Matrix::view);
  return backend.checkAndLink(views, {metric}, cut, {});
}

void verify(const std::vector<LinkedSet>& results, const std::vector<Matrix>& sets, Metric metric,
            const CutRule& rule = {}) {
  for (std::size_t i = 0; i < sets.size(); ++i) {
    QCOMPARE(results[i].fault, "");
    const auto rejected = oracle::rejectedMerge(results[i].tree, oracle::distances(sets[i], metric));
    QVERIFY2(!rejected, fmt::format("set {}, merge {}", i, rejected.value_or(0)).c_str());
    const Cut cut = cutBy(results[i].tree, rule);
    QCOMPARE(results[i].labels, leafLabels(results[i].tree, cut));
    QCOMPARE(results[i].count, cut.clusters);
  }
}

/// Links equally large matrices through the entry that takes card memory.
std::vector<LinkedSet> linkMatricesOnCard(const std::vector<Matrix>& sets) {
  const std::int32_t rows = sets.front().rows;
  const std::int64_t count = std::ssize(sets);
  std::vector<float> distances;
  for (const Matrix& set : sets) distances.insert(distances.end(), set.values.begin(), set.values.end());

  cuda::Buffer buffer(cuda::Buffer::Place::Card);
  const std::size_t workspaceBytes = deviceWorkspaceBytes(count, rows);
  cuda::Carver memory(buffer.reserve(workspaceBytes + distances.size() * sizeof(float) * 2 + (1 << 20)));
  auto* input = memory.take<float>(std::ssize(distances));
  const MatrixBatch batch{input,
                          count,
                          rows,
                          rows / 2,
                          memory.take<double>(count * rows * 4),
                          memory.take<std::int32_t>(count * rows),
                          memory.take<std::int32_t>(count)};
  cuda::copyAsync(input, distances.data(), std::ssize(distances), nullptr);
  linkOnDevice(batch, memory.take<std::byte>(static_cast<std::int64_t>(workspaceBytes)), nullptr);

  std::vector<LinkedSet> results(count);
  std::vector<double> tree(std::size_t{4} * (rows - 1));
  for (std::int64_t set = 0; set < count; ++set) {
    results[set].labels.resize(rows);
    cuda::copyAsync(tree.data(), batch.trees + set * std::ssize(tree), std::ssize(tree), nullptr);
    cuda::copyAsync(results[set].labels.data(), batch.labels + set * rows, rows, nullptr);
    results[set].count = cuda::fetch(batch.counts + set, nullptr);
    if (results[set].count >= 0) results[set].tree = readMatrix(rows, tree.data());
  }
  return results;
}

/// The same numbers cut short to bfloat16, in both forms.
struct Shortened {
  explicit Shortened(std::vector<Matrix> sets) : wide(std::move(sets)), bits(wide.size()) {
    for (std::size_t i = 0; i < wide.size(); ++i) {
      for (double& value : wide[i].values) {
        bits[i].push_back(std::bit_cast<std::uint32_t>(static_cast<float>(value)) >> 16);
        value = std::bit_cast<float>(std::uint32_t{bits[i].back()} << 16);
      }
      views.push_back({bits[i].data(), Scalar::BFloat16, wide[i].rows, wide[i].columns});
    }
  }

  std::vector<Matrix> wide;
  std::vector<std::vector<std::uint16_t>> bits;
  std::vector<SetView> views;
};

std::string routeOf(const SetView& set, Metric metric, const Tuning& tuning) {
  Route route;
  forEachUpload(0, {&set, 1}, metric, tuning, {}, [&](const Upload& upload) {
    route = linkOnCard(upload.sets, {metric}, {}, {}, upload.call, upload.tuning).front().route;
  });
  if (route.centroids) return "centroids";
  const char* passes = route.passes == 0 ? "" : route.passes < 6 ? "passes, " : "many passes, ";
  return fmt::format("{}{}{}", route.tensorCores ? "tensor cores, " : "", passes,
                     route.onChip ? "on chip" : "off chip");
}

/// `route` is the one that 400 scattered Euclidean rows take.
void addRoutes() {
  QTest::addColumn<Tuning>("tuning");
  QTest::addColumn<QString>("route");
  QTest::newRow("as tuned") << Tuning{} << "passes, on chip";
  QTest::newRow("Turing's shared memory") << Tuning{.onChipRows = 150} << "passes, on chip";
  QTest::newRow("passes almost to the root")
      << Tuning{.onChipRows = 8, .unwatchedRows = 0, .stagedColumns = 100} << "many passes, on chip";
  QTest::newRow("rounds off chip") << Tuning{.onChipRows = 8, .stallShare = 1} << "off chip";
  QTest::newRow("centroids") << Tuning{.matrixRows = 0} << "centroids";
  QTest::newRow("centroids, searched in portions") << Tuning{.matrixRows = 0, .termsPerSearch = 1} << "centroids";
}

}  // namespace

class CudaTest : public QObject {
  Q_OBJECT

private slots:
  void initTestCase() {
    try {
      backend_ = openCudaBackend(0);
    } catch (const Error& error) {
      backends::goWithoutCard(error);
    }
  }

  void everyRouteGivesWardTrees_data() { addRoutes(); }
  void everyRouteGivesWardTrees() {
    QFETCH(const Tuning, tuning);
    QFETCH(const QString, route);
    const auto backend = openCudaBackend(0, tuning);
    const Matrix scattered = oracle::randomPoints(400, 5, 8);
    QCOMPARE(QString::fromStdString(routeOf(scattered.view(), Metric::Euclidean, tuning)), route);
    const Shortened shortened(points_);
    verify(backend->checkAndLink(shortened.views, {}, CutRule{}, {}), shortened.wide, Metric::Cosine);
    for (const Metric metric : {Metric::Cosine, Metric::Euclidean}) {
      verify(link(*backend, points_, metric), points_, metric);
    }
    verify(link(*backend, hardMatrices(), Metric::Precomputed), hardMatrices(), Metric::Precomputed);
  }

  void sixteenBitRowsOfAnyWidthGiveWardTrees_data() { addRoutes(); }
  void sixteenBitRowsOfAnyWidthGiveWardTrees() {
    QFETCH(const Tuning, tuning);
    std::vector<Matrix> sets;
    // Above 128 columns the distances are stored, and up to there they are computed twice.
    for (const std::int32_t columns : {2, 128, 129, 300}) {
      const Matrix points = oracle::randomPoints(345, columns, columns);
      sets.push_back(points);
      sets.push_back(rowsOf(points, 90, std::identity()));
      // The first pass pairs every row, or every row but one.
      for (const std::int32_t rows : {320, 322, 335}) {
        sets.push_back(rowsOf(points, rows, [](std::int32_t row) { return row / 2; }));
      }
    }
    const Shortened shortened(sets);
    const auto linked = openCudaBackend(0, tuning)->checkAndLink(shortened.views, {}, CutRule{}, {});
    verify(linked, shortened.wide, Metric::Cosine);
  }

  void smallWideSetsGiveTheSameBitsWithAndWithoutALargeOne() {
    for (const std::int32_t columns : {130, 1030}) {
      std::vector<Matrix> sets;
      // On both sides of a tile, of a warp's patch of tiles, and of a block's.
      for (const std::int32_t rows : {2, 15, 17, 32, 33, 64, 65, 150, 400}) {
        sets.push_back(oracle::randomPoints(rows, columns, rows));
      }
      const Shortened shortened(sets);
      const auto together = backend_->checkAndLink(shortened.views, {}, CutRule{}, {});
      verify(together, shortened.wide, Metric::Cosine);
      for (std::size_t i = 0; i < sets.size(); ++i) {
        QVERIFY(backend_->checkAndLink({&shortened.views[i], 1}, {}, CutRule{}, {})[0].tree == together[i].tree);
      }
    }
  }

  void equalRowsPairOffInTheFirstRound() {
    // Otherwise each round would merge one pair of them, and the tree would be a chain.
    for (const std::int32_t rows : {34, 40, 64, 98, 150}) {
      const Linkage tree = link(*backend_, {symmetric(rows, [](int, int) { return 0; })}, Metric::Precomputed)[0].tree;
      QCOMPARE(std::ranges::count(tree.merges, 2, &Merge::size), rows / 2);
    }
  }

  void onlySixteenBitProductsGoToTensorCores() {
    const Shortened sets({oracle::randomPoints(100, 5, 8), oracle::randomPoints(400, 5, 8)});
    QCOMPARE(routeOf(sets.views[0], Metric::Cosine, {}), "tensor cores, on chip");
    QCOMPARE(routeOf(sets.views[1], Metric::Dot, {}), "tensor cores, passes, on chip");
    QCOMPARE(routeOf(sets.views[0], Metric::Euclidean, {}), "on chip");
    QCOMPARE(routeOf(sets.wide[0].view(), Metric::Cosine, {}), "on chip");
  }

  void everyMetricGivesWardTrees() {
    for (const Metric metric : {Metric::UnitEuclidean, Metric::CosineRows, Metric::DotRows}) {
      const std::vector<Matrix> sets(points_.begin(), points_.begin() + 6);
      verify(link(*backend_, sets, metric), sets, metric);
    }
  }

  void theCardCutsAsTheHostDoes() {
    using enum CutRule::Kind;
    for (const CutRule rule :
         {CutRule{Clusters, 1}, {Clusters, 64}, {PoolFactor, 1}, {PoolFactor, 2.5}, {Height, 0}, {Height, 9}}) {
      verify(link(*backend_, points_, Metric::Euclidean, rule), points_, Metric::Euclidean, rule);
    }
  }

  void aSetGivesTheSameBitsInAnyGroup() {
    std::vector<Matrix> crowd = points_;
    crowd.insert(crowd.end(), 300, points_[5]);
    const auto together = link(*backend_, crowd, Metric::Cosine);
    for (std::size_t i = 0; i < points_.size(); ++i) {
      QVERIFY(link(*backend_, {points_[i]}, Metric::Cosine)[0].tree == together[i].tree);
    }
  }

  void smallerGroupsFinishWhenMemoryRunsShort() {
    const auto backend = openCudaBackend(0);
    const std::vector<Matrix> sets(60, oracle::randomPoints(1000, 4, 5));
    const Linkage expected = link(*backend_, {sets[0]}, Metric::Euclidean)[0].tree;
    std::size_t free = 0;
    std::size_t total = 0;
    QCOMPARE(cudaMemGetInfo(&free, &total), cudaSuccess);
    cuda::Buffer hog(cuda::Buffer::Place::Card);
    QVERIFY(hog.reserve(free - (std::size_t{160} << 20)) != nullptr);
    for (const LinkedSet& result : link(*backend, sets, Metric::Euclidean)) QVERIFY(result.tree == expected);
  }

  void matricesOnTheCardMayBeRough_data() {
    QTest::addColumn<int>("rows");
    QTest::newRow("on chip") << 101;
    QTest::newRow("with passes") << 501;
    QTest::newRow("with passes, on aligned rows") << 500;
  }
  void matricesOnTheCardMayBeRough() {
    QFETCH(const int, rows);
    const Matrix clean = oracle::distances(oracle::randomPoints(rows, 9, 6), Metric::Euclidean);
    std::vector<Matrix> sets{clean, clean, symmetric(rows, [](int, int) { return 1; }), clean, clean};
    std::mt19937 random(7);
    for (double& value : sets[0].values) value *= 1e30;
    for (double& value : sets[1].values) value *= 1e-30;
    for (double& value : sets[2].values) value *= 1 + 1.2e-7 * static_cast<double>(random() % 3);
    sets[3](3, 70) = NAN;
    sets[4](70, 3) = INFINITY;

    const auto results = linkMatricesOnCard(sets);
    QCOMPARE(results[3].count, -1);
    QCOMPARE(results[4].count, -1);
    sets.resize(3);
    verify(results, sets, Metric::Precomputed);
  }

  void hostPointersAreRefusedUnlessTheCardCanReadThem() {
    const std::array<float, 4> distances{0, 3, 3, 0};
    std::array<double, 4> tree{};
    std::array<std::int32_t, 3> labelsAndCount{};
    cuda::Buffer workspace(cuda::Buffer::Place::Card);
    const auto linkFromHost = [&] {
      linkOnDevice({distances.data(), 1, 2, 1, tree.data(), labelsAndCount.data(), &labelsAndCount[2]},
                   workspace.reserve(deviceWorkspaceBytes(1, 2)), nullptr);
    };
    if (cuda::Card::current().readsHostMemory != 0) {
      linkFromHost();
      QCOMPARE(cudaDeviceSynchronize(), cudaSuccess);
      QCOMPARE(tree[2], 3);
    } else {
      QVERIFY_THROWS_EXCEPTION(Error, linkFromHost());
      QCOMPARE(cudaDeviceSynchronize(), cudaSuccess);
    }
  }

  void aFreshThreadCanLinkMatricesOnTheCard() {
    const Matrix distances = oracle::distances(points_[2], Metric::Euclidean);
    const std::vector<float> narrow(distances.values.begin(), distances.values.end());
    cuda::Buffer buffer(cuda::Buffer::Place::Card);
    cuda::Carver memory(buffer.reserve(1 << 20));
    auto* input = memory.take<float>(std::ssize(narrow));
    const MatrixBatch batch{
        input, 1, 33, 5, memory.take<double>(128), memory.take<std::int32_t>(33), memory.take<std::int32_t>(1)};
    cuda::copyAsync(input, narrow.data(), std::ssize(narrow), nullptr);
    std::async(std::launch::async, [&] { linkOnDevice(batch, memory.take<std::byte>(1 << 18), nullptr); }).get();
    QCOMPARE(cuda::fetch(batch.counts, nullptr), 5);
  }

  void aMessageOfAnyLengthArrivesAsItWasSent() {
    cuda::Buffer buffer(cuda::Buffer::Place::Card);
    // One small parcel, several, a large one, and several of those.
    for (const std::size_t words : {5, 600'001, 2'200'003, 9'000'001}) {
      std::vector<std::uint32_t> sent(words);
      std::iota(sent.begin(), sent.end(), words);
      std::vector<std::uint32_t> fetched = sent;
      const std::size_t bytes = words * sizeof(std::uint32_t);
      std::byte* onCard = buffer.reserve(bytes);
      sendBytes(onCard, fetched.data(), bytes, {});
      std::ranges::fill(fetched, 0);
      fetchBytes(fetched.data(), onCard, bytes, {});
      QVERIFY(fetched == sent);
    }
  }

  void aPointerFromAnotherCardIsRefused() {
    int cards = 0;
    QCOMPARE(cudaGetDeviceCount(&cards), cudaSuccess);
    if (cards < 2) QSKIP("there is only one card");
    cuda::selectCard(1);
    cuda::Buffer buffer(cuda::Buffer::Place::Card);
    const void* foreign = buffer.reserve(1024);
    cuda::selectCard(0);
    QVERIFY_THROWS_EXCEPTION(Error, requireOnCard("distances", foreign));
  }

  void aCancelledJobLeavesTheBackendUsable() {
    const std::vector<SetView> views{points_[9].view(), points_[5].view(), points_[1].view()};
    const auto backend = openCudaBackend(0, {.uploadBytes = 1, .uploadThreads = 1});
    const std::stop_source stop;
    const Progress progress{stop.get_token(), [&](double share) { share > 0 && stop.request_stop(); }};
    QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = backend->checkAndLink(views, {}, {}, progress));
    verify(link(*backend, points_, Metric::Cosine), points_, Metric::Cosine);
  }

private:
  std::unique_ptr<Backend> backend_;
  std::vector<Matrix> points_ = raggedPoints();
};

QTEST_APPLESS_MAIN(CudaTest)
#include "CudaTest.moc"
