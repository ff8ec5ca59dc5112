#include <QTest>
#include <map>

#include "CardRig.h"
#include "pool/cuda/CardPooling.h"
#include "run/CardSets.h"

using namespace coppice;
using namespace coppice::rig;
using oracle::Matrix;
using enum CutRule::Kind;
using enum Scalar;

namespace {

/// What pooling gave, in host memory.
struct Result {
  std::vector<std::byte> vectors;
  std::vector<std::int64_t> offsets;
  std::vector<std::int32_t> labels;
  std::vector<double> powers;
};

class Sets {
public:
  void add(Matrix rows, Scalar type, int copies = 1) {
    const Stored& set = stored.emplace_back(std::move(rows), type);
    onCard.insert(onCard.end(), copies, set.onCard(memory.call));
  }

  [[nodiscard]] std::vector<SetIndex> all() const {
    std::vector<SetIndex> numbers(onCard.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  Result pool(const Plan& plan, bool linksFirst = false) {
    CardSets sets(onCard, true, memory.call);
    if (linksFirst) std::ignore = sets.heights(all(), plan.recipe, listener);
    Result result{.labels = std::vector<std::int32_t>(totalRows(onCard)), .powers = std::vector<double>(onCard.size())};
    auto* labels = cuda::allocate<std::int32_t>(totalRows(onCard), memory.call);
    const Pooled pooled = sets.pool(plan, {memory.call.allocate, labels, result.powers.data()}, listener);
    result.offsets = pooled.offsets;
    result.vectors.resize(pooled.offsets.back() *
                          writtenBytes(plan.pooling.formFor(onCard[0].scalar), onCard[0].columns));
    fetchBytes(result.vectors.data(), pooled.vectors, result.vectors.size(), memory.call);
    fetchBytes(result.labels.data(), labels, result.labels.size() * sizeof(*labels), memory.call);
    return result;
  }

  /// The hits of one query at every level.
  std::vector<Hit> rank(const std::vector<CutRule>& cuts) {
    Search search;
    search.queries.addEvenRows(tokens(5, onCard[0].columns, 99).view(), maxRows, "q");
    std::vector<std::string> names;
    for (const SetIndex set : all()) names.push_back(std::to_string(set));
    search.documents = Names(std::move(names));
    return CardSets(onCard, true, memory.call).rank(all(), {}, {search, cuts}, listener).hits;
  }

  CardMemory memory;
  std::deque<Stored> stored;
  std::vector<SetView> onCard;
  std::map<SetIndex, Findings> heard;
  CardSets::Listener listener = [this](SetIndex set, const Findings& findings) {
    heard[set] = findings;
    if (!findings.fault.empty()) throw Error("{}", findings.fault);
  };
};

/// The CPU's vectors for the card's labels.
std::vector<std::byte> pooledOnHost(const Sets& sets, const Result& result, const Pooling& pooling) {
  std::vector<std::byte> vectors(result.vectors.size());
  const std::int64_t vectorBytes = std::ssize(vectors) / result.offsets.back();
  std::span labels(result.labels);
  for (std::size_t i = 0; const Stored& set : sets.stored) {
    std::ignore = poolClusters(set.view(), labels.first(set.numbers.rows), result.offsets[i + 1] - result.offsets[i],
                               pooling, vectors.data() + result.offsets[i] * vectorBytes);
    labels = labels.subspan(set.numbers.rows);
    ++i;
  }
  return vectors;
}

/// Puts row i of the set at `first + i * step` among `rows` rows of zeros.
Matrix padded(const Matrix& set, int rows, int first, int step) {
  Matrix all{rows, set.columns};
  for (int i = 0; i < set.rows * set.columns; ++i) all(first + i / set.columns * step, i % set.columns) = set.values[i];
  return all;
}

}  // namespace

class CardSetsTest : public QObject {
  Q_OBJECT

private slots:
  void initTestCase() { startCard(); }

  void everyFormHasTheBytesOfTheCpu_data() {
    QTest::addColumn<Scalar>("type");
    QTest::addColumn<int>("columns");
    for (const Scalar type : {Float16, BFloat16, Float32, Float64}) {
      for (const int columns : {13, 128, 300})
        QTest::addRow("%s, %d", std::string(nameOf(formOf(type))).c_str(), columns) << type << columns;
    }
  }

  void everyFormHasTheBytesOfTheCpu() {
    QFETCH(const Scalar, type);
    QFETCH(const int, columns);
    Sets sets;
    for (const int rows : {40, 0, 1, 2, 9}) sets.add(evenTokens(rows, columns, rows, rows == 9 ? 0.5 : 1), type);
    for (const Form form : allForms) {
      // In float64 the order of adding shows in the last bit.
      if (form == Form::Float64) continue;
      for (const Rotation& rotation : {Rotation{}, someRotation(columns)}) {
        const Plan plan{{.protect = 1}, {PoolFactor, 3}, {.form = form, .rotation = rotation}};
        const Result result = sets.pool(plan);
        QVERIFY2(result.vectors == pooledOnHost(sets, result, plan.pooling), std::string(nameOf(form)).c_str());
        QCOMPARE(result.powers, (std::vector<double>{1, 1, 1, 1, plaidBits(form) > 0 ? 1.0 : 0.0}));
      }
    }
  }

  void treesThatWereKeptAndSetsOnTheHostGiveTheSame() {
    Sets sets;
    for (const int rows : {40, 0, 1, 2, 9}) sets.add(evenTokens(rows, 24, rows, rows == 9 ? 7 : 1), Float32);
    const Plan plan{{}, {Height, 0.6}, {.form = Form::Float64}};
    const Result fused = sets.pool(plan);
    const Result kept = sets.pool(plan, true);
    QVERIFY(fused.vectors == kept.vectors && fused.labels == kept.labels && fused.powers == kept.powers);

    std::vector<SetView> views;
    for (const Stored& set : sets.stored) views.push_back(set.view());
    std::vector<std::byte> vectors;
    const auto allocate = [&](std::size_t bytes) { return vectors.resize(bytes), vectors.data(); };
    QCOMPARE(poolThroughCard(0, views, plan, {allocate}, {}).offsets, fused.offsets);
    QVERIFY(std::ranges::equal(std::span(vectors).first(fused.vectors.size()), fused.vectors));
  }

  void rowsOfZerosChangeNothing_data() {
    QTest::addColumn<int>("copies");
    QTest::addColumn<bool>("linksFirst");
    QTest::newRow("a small call") << 1 << false;
    QTest::newRow("a large call") << 100 << false;
    QTest::newRow("a budget") << 1 << true;
  }

  void rowsOfZerosChangeNothing() {
    QFETCH(const int, copies);
    QFETCH(const bool, linksFirst);
    Sets plain;
    Sets withZeros;
    for (const auto& [rows, first, step] : {std::tuple(20, 0, 1), {30, 270, 1}, {140, 3, 2}, {0, 0, 1}, {300, 0, 1}}) {
      plain.add(evenTokens(rows, 17, rows), Float16, copies);
      withZeros.add(padded(evenTokens(rows, 17, rows), 300, first, step), Float16, copies);
    }
    const Plan plan{{.protect = 1}};
    const Result expected = plain.pool(plan);
    Result result = withZeros.pool(plan, linksFirst);
    QVERIFY(result.vectors == expected.vectors && result.powers == expected.powers);
    QCOMPARE(result.labels[19], expected.labels[19]);
    QCOMPARE(result.labels[20], -1);
    std::erase(result.labels, -1);
    QCOMPARE(result.labels, expected.labels);
    QVERIFY(withZeros.rank({{PoolFactor, 2}}) == plain.rank({{PoolFactor, 2}}));
    QVERIFY(withZeros.heard.empty());
  }

  void aVectorThatItsFormCannotHoldIsAFault_data() {
    QTest::addColumn<Form>("form");
    QTest::addColumn<double>("length");
    QTest::addColumn<QString>("cause");
    QTest::newRow("clipped") << Form::Int8 << 9.0 << "too large for int8";
    QTest::newRow("rounded away") << Form::Int8 << 1e-4 << "too small for int8";
    QTest::newRow("overflow") << Form::Float16 << 1e7 << "too large for float16";
    QTest::newRow("underflow") << Form::Float16 << 1e-7 << "too small for float16";
  }

  void aVectorThatItsFormCannotHoldIsAFault() {
    QFETCH(const Form, form);
    QFETCH(const double, length);
    QFETCH(const QString, cause);
    Sets sets;
    for (const double itsLength : {1.0, length, length}) sets.add(evenTokens(6, 20, 1, itsLength), Float32);
    QVERIFY_THROWS_EXCEPTION(Error, sets.pool({.pooling = {.form = form}}));
    QVERIFY(QString::fromStdString(sets.heard[1].fault).contains(cause));
  }

  void tiesAreAWarning() {
    Sets sets;
    sets.add(evenTokens(8, 3, 1), Float32);
    sets.add(Matrix{8, 3, std::vector<double>(24, 1)}, Float32);
    QCOMPARE(sets.pool({{Metric::Euclidean}}).offsets, (std::vector<std::int64_t>{0, 4, 5}));
    QCOMPARE(sets.heard.size(), 1U);
    QCOMPARE(sets.heard[1].warnings.at(0).kind, Warning::Kind::Ties);
  }

  void aSearchWithoutTreesStillNamesANan() {
    Sets sets;
    sets.add(tokens(4, 8, 1), Float32);
    sets.onCard.push_back({cuda::upload(std::vector<float>(8, NAN), sets.memory.call), Float32, 1, 8});
    QVERIFY_THROWS_EXCEPTION(Error, sets.rank({}));
    QCOMPARE(sets.heard[1].fault, "row 0 has a NaN");
  }

  void memoryDoesNotGrowWithTheCorpus() {
    std::vector<std::size_t> bytes;
    for (const int copies : {45'000, 135'000}) {
      Sets sets;
      sets.add(evenTokens(50, 8, 1), Float16, copies);
      const std::vector<Hit> hits = sets.rank({{PoolFactor, 2}});
      QCOMPARE(hits.front().set, copies > 99'999 ? 99'999 : 9'999);
      bytes.push_back(sets.memory.bytes);
    }
    QVERIFY2(bytes[1] - bytes[0] < 90'000 * 100, fmt::format("{} and {} bytes", bytes[0], bytes[1]).c_str());
  }
};

QTEST_GUILESS_MAIN(CardSetsTest)
#include "CardSetsTest.moc"
