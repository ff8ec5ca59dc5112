#include <hwy/targets.h>

#include <Eigen/Core>
#include <QTest>
#include <bit>
#include <numeric>
#include <random>

#include "pool/cpu/Means.h"

using namespace coppice;

namespace {

/// Pools a row of floats by itself, and compares the bits with Eigen's rounding.
template <typename Half>
bool roundsAsEigen(const std::vector<float>& numbers, Scalar type) {
  std::vector<std::uint16_t> bits(numbers.size());
  const SetView row{numbers.data(), Scalar::Float32, 1, static_cast<std::int32_t>(numbers.size())};
  return poolClusters(row, std::array{0}, 1, {0, type}, bits.data()) &&
         std::ranges::equal(bits, numbers, {}, {}, [](float x) { return std::bit_cast<std::uint16_t>(Half(x)); });
}

/// For each pair of neighbouring 16-bit numbers: their midpoint and the floats next to it, with both signs.
template <typename Half>
std::vector<float> aroundEveryMidpoint() {
  std::vector<float> numbers;
  const auto valueOf = [](std::uint16_t bits) { return static_cast<float>(Eigen::numext::bit_cast<Half>(bits)); };
  for (std::uint16_t bits = 1; std::isfinite(valueOf(bits)); ++bits) {
    const float middle = std::midpoint(valueOf(bits - 1), valueOf(bits));
    for (const float x : {std::nextafter(middle, 0.0F), middle, std::nextafter(middle, INFINITY)}) {
      numbers.insert(numbers.end(), {x, -x});
    }
  }
  return numbers;
}

bool holds(double number, Scalar type, std::int32_t column) {
  std::array<double, 17> row{};
  std::array<double, 17> out{};
  row.at(column) = number;
  return poolClusters({row.data(), Scalar::Float64, 1, 17}, std::array{0}, 1, {0, type}, out.data());
}

}  // namespace

/// Every test runs on each instruction set that the processor has.
class MeansTest : public QObject {
  Q_OBJECT

private slots:
  void initTestCase_data() {
    QTest::addColumn<qint64>("target");
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      QTest::newRow(hwy::TargetName(target)) << qint64{target};
    }
  }

  void init() {
    QFETCH_GLOBAL(qint64, target);
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
  }

  void sixteenBitsAreRoundedToNearestEven() {
    QVERIFY(roundsAsEigen<Eigen::half>(aroundEveryMidpoint<Eigen::half>(), Scalar::Float16));
    QVERIFY(roundsAsEigen<Eigen::bfloat16>(aroundEveryMidpoint<Eigen::bfloat16>(), Scalar::BFloat16));
  }

  void whatWouldBecomeInfiniteIsReported() {
    for (const std::int32_t column : {0, 16}) {
      QVERIFY(holds(-65519, Scalar::Float16, column) && !holds(-65520, Scalar::Float16, column));
      QVERIFY(holds(0x1.fep127, Scalar::BFloat16, column) && !holds(0x1.ffp127, Scalar::BFloat16, column));
      QVERIFY(holds(0x1.fffffep127, Scalar::Float32, column) && !holds(0x1p128, Scalar::Float32, column));
      QVERIFY(holds(1e308, Scalar::Float64, column) && !holds(NAN, Scalar::Float64, column));
    }
  }

  void meansOfEveryTypeAndWidthAreTheNaiveOnes() {
    std::mt19937 random(5);
    const std::vector<std::int32_t> labels{2, 0, 2, 1, 2, 0};
    for (const std::int32_t width : {1, 7, 8, 35}) {
      // Eighths up to 4 are exact in every type.
      const Eigen::MatrixXd rows = Eigen::MatrixXd::NullaryExpr(width, 6, [&] { return 1.0 + random() % 32; }) / 8;
      const Eigen::MatrixX<Eigen::half> halves = rows.cast<float>().cast<Eigen::half>();
      const Eigen::MatrixX<Eigen::bfloat16> brains = rows.cast<float>().cast<Eigen::bfloat16>();
      const Eigen::MatrixXf floats = rows.cast<float>();
      for (const double power : {0.0, 0.5, 1.0, 2.0}) {
        Eigen::MatrixXd expected(width, 3);
        expected << (rows.col(1) + rows.col(5)) / 2, rows.col(3), (rows.col(0) + rows.col(2) + rows.col(4)) / 3;
        for (auto mean : expected.colwise()) mean /= std::pow(mean.norm(), power);
        for (const SetView& set :
             {SetView{halves.data(), Scalar::Float16, 6, width}, SetView{brains.data(), Scalar::BFloat16, 6, width},
              SetView{floats.data(), Scalar::Float32, 6, width}, SetView{rows.data(), Scalar::Float64, 6, width}}) {
          Eigen::MatrixXd actual(width, 3);
          QVERIFY(poolClusters(set, labels, 3, {power, Scalar::Float64}, actual.data()));
          QVERIFY(actual.isApprox(expected, 1e-14));
        }
      }
    }
  }

  void hugeTinyAndZeroMeansAreScaledRightly() {
    const std::array rows{3e200, 4e200, 3e-200, 4e-200, 1.0, -2.0, -1.0, 2.0};
    std::array<double, 6> out{};
    QVERIFY(poolClusters({rows.data(), Scalar::Float64, 4, 2}, std::array{0, 1, 2, 2}, 3, {2, Scalar::Float64}, &out));
    QCOMPARE(out[0] * 1e200, 3.0 / 25);
    QCOMPARE(out[3] * 1e-200, 4.0 / 25);
    QVERIFY(out[4] == 0 && out[5] == 0);
  }
};

QTEST_APPLESS_MAIN(MeansTest)
#include "MeansTest.moc"
