#include <QClipboard>
#include <QScrollBar>
#include <QTableView>

#include "Rig.h"

using namespace coppice;
using namespace coppice::rig;

namespace {

SetContent patches() {
  QImage image(60, 40, QImage::Format_RGB32);
  image.fill(Qt::darkCyan);
  return {.rows = 25, .grid = {1, 4, 6, image}};
}

SetContent points() {
  SetContent content{.rows = 25};
  for (int row = 0; row < 25; ++row) content.points.emplace_back(row, row % 3);
  return content;
}

QImage around(const QImage& image, QPoint point) {
  return image.copy(QRect(point - QPoint(5, 5), QSize(11, 11)));
}

QPoint rowIn(const QTableView* table, int row) {
  return table->visualRect(table->model()->index(row, 0)).center();
}

}  // namespace

class LinkedViewsTest : public QObject {
  Q_OBJECT

private slots:
  void initTestCase() { applyTheme(Theme::Mode::Light); }

  void hoveringARowMarksItsClusterEverywhere_data() {
    QTest::addColumn<QString>("canvas");
    for (const char* canvas : {"textCanvas", "patchCanvas", "pointCanvas"}) QTest::newRow(canvas) << canvas;
  }

  void hoveringARowMarksItsClusterEverywhere() {
    QFETCH(QString, canvas);
    Rig rig(setOf(canvas == "textCanvas"    ? words(25)
                  : canvas == "patchCanvas" ? patches()
                                            : points(),
                  randomTree(24)),
            count(5));
    QWidget* view = rig.content.canvas();
    QCOMPARE(view->objectName(), canvas);
    rig.moveTo(&rig.bar, {2, 2});
    const QImage rows = shot(view);
    const QImage tree = shot(&rig.tree);
    const QImage list = shot(&rig.list);
    const auto labels = rowLabels(leafLabels(rig.set->tree(), rig.cut->cut()), 1);

    rig.moveTo(view, rig.content.pointOf(7));
    const QImage lit = shot(view);
    for (int row = 1; row < 25; ++row) {
      const QPoint at = rig.content.pointOf(row);
      QCOMPARE(around(lit, at) != around(rows, at), labels[row] == labels[7]);
    }
    QVERIFY(shot(&rig.tree) != tree);
    QVERIFY(shot(&rig.list) != list);

    rig.click(view, rig.content.pointOf(7));
    rig.moveTo(&rig.bar, {2, 2});
    QCOMPARE(rig.highlight, (Highlight{noNode, rig.cut->clusterOfRow(7)}));
    rig.click(view, rig.content.pointOf(7));
    rig.moveTo(&rig.bar, {2, 2});
    QCOMPARE(shot(view), rows);
  }

  void tokensAreTintedByClusterAndFollowTheCut() {
    Rig rig(setOf(words(30), randomTree(30)), count(3));
    rig.moveTo(&rig.bar, {2, 2});
    for (const int clusters : {3, 12, 30}) {
      rig.cutBy(count(clusters));
      const QImage image = shot(rig.content.canvas());
      for (int row = 0; row < 30; ++row) {
        const Hue hue = rig.cut->hueOfRow(row);
        const QColor tint = hue == grey ? theme().surface : theme().tint(theme().colourOf(hue), 0.24);
        QCOMPARE(image.pixelColor(rig.content.pointOf(row) - QPoint(0, 9)), tint);
      }
    }
  }

  void protectedRowsAreUnderlinedAndInNoCluster() {
    Rig rig(setOf(words(12), randomTree(10)), count(2));
    const QImage image = shot(rig.content.canvas());
    for (int row = 0; row < 12; ++row) {
      const QImage below = image.copy(QRect(rig.content.pointOf(row) + QPoint(-4, 8), QSize(8, 6)));
      QCOMPARE(pixelsOf(below, theme().muted) >= 8, row < 2);
    }
    rig.moveTo(rig.content.canvas(), rig.content.pointOf(1));
    QCOMPARE(rig.highlight.hovered, noNode);
    QVERIFY(tipAt(rig.content.canvas(), rig.content.pointOf(1)).contains("Protected"));
  }

  void rowsOutsideTheGridStandBesideIt() {
    SetContent content = patches();
    content.rows = 28;
    Rig rig(setOf(content, randomTree(28)), count(5));
    auto* others = rig.findChild<QWidget*>("textCanvas");
    QVERIFY(others->isVisible());
    for (const int row : {0, 1, 24, 25, 27}) {
      rig.moveTo(rig.content.canvas(), rig.content.pointOf(row));
      QCOMPARE(rig.highlight.hovered, rig.cut->clusterOfRow(row));
    }
    QVERIFY(tipAt(others, others->mapFromGlobal(rig.content.canvas()->mapToGlobal(rig.content.pointOf(26))))
                .startsWith("row 26"));
    content.rows = 24;
    content.grid.firstRow = 0;
    rig.set = setOf(content, randomTree(24));
    rig.cutBy(count(5));
    QVERIFY(!others->isVisible());
  }

  void theEndOfAVeryLongTextIsDrawn() {
    // QPainter promises nothing beyond 32,767 pixels.
    Rig rig(setOf(words(60'000), chain(60'000, 1)), count(1));
    rig.mark({.matches = {59'999}});
    QVERIFY(rig.content.pointOf(0).y() < -(1 << 16));
    const QImage last = around(shot(rig.content.canvas()), rig.content.pointOf(59'999));
    QVERIFY(pixelsOf(last, theme().tint(theme().match, 0.85)) > 10);
    QVERIFY(pixelsOf(last, theme().tint(theme().match, 0.85)) < 100);
  }

  void theListPinsStepsAndZooms() {
    Rig rig(setOf(words(200), randomTree(200)), count(9));
    auto* table = rig.findChild<QTableView*>("clusterRows");
    std::vector<int> sizes(9);
    for (const int label : leafLabels(rig.set->tree(), rig.cut->cut())) ++sizes[label];
    std::ranges::sort(sizes, std::greater{});
    QCOMPARE(table->model()->rowCount(), 9);

    rig.click(table->viewport(), rowIn(table, 0));
    for (const int size : sizes) {
      QCOMPARE(rig.set->tree().sizeOf(rig.highlight.pinned), size);
      QTest::keyClick(table, Qt::Key_Down);
    }
    QTest::keyClick(table, Qt::Key_Return);
    QVERIFY(rig.tree.leavesInView() < 2 * sizes.back() + 6);
    rig.doubleClick(table->viewport(), rowIn(table, 1));
    QCOMPARE(rig.tree.leavesInView(), 1.25 * sizes[1]);
    rig.moveTo(table->viewport(), rowIn(table, 2));
    QCOMPARE(rig.set->tree().sizeOf(rig.highlight.hovered), sizes[2]);
  }

  void theListShowsAHoveredClusterAndThenGoesBack() {
    Rig rig(setOf(words(60), randomTree(60)), count(60));
    auto* table = rig.findChild<QTableView*>("clusterRows");
    rig.moveTo(rig.content.canvas(), rig.content.pointOf(rig.set->layout().leafOrder().back()));
    QVERIFY(table->viewport()->rect().contains(rowIn(table, 59)));
    rig.moveTo(&rig.bar, {2, 2});
    QVERIFY(table->viewport()->rect().contains(rowIn(table, 0)));
  }

  void aMatchIsScrolledToAndMarkedInEveryView() {
    Rig rig(setOf(words(3000), randomTree(3000)), count(4));
    QWidget* text = rig.content.canvas();
    QVERIFY(!text->rect().contains(rig.content.pointOf(2871)));
    rig.mark({.matches = rig.set->search("W2871")});
    QVERIFY(text->rect().contains(rig.content.pointOf(2871)));
    QCOMPARE(rig.label("contentHint"), "1 token found");
    QVERIFY(pixelsOf(shot(text), theme().tint(theme().match, 0.85)) > 100);
    QVERIFY(pixelsOf(shot(&rig.tree), theme().match) > 10);
    QVERIFY(pixelsOf(shot(&rig.list), theme().match) > 10);

    const int before = rig.content.pointOf(2871).y();
    turnWheel(text, {50, 50}, 1);
    QVERIFY(rig.content.pointOf(2871).y() > before);
  }

  void copyGivesTheTextOrTheSelection() {
    Rig rig(
        setOf({.rows = 4, .tokens = {"cop", "##pice", "wood", "."}}, {4, {{0, 2, 1, 2}, {1, 4, 2, 3}, {3, 5, 3, 4}}}),
        count(3));
    rig.content.copy();
    QCOMPARE(QGuiApplication::clipboard()->text(), "coppice wood.");
    rig.click(rig.content.canvas(), rig.content.pointOf(2));
    rig.content.copy();
    QCOMPARE(QGuiApplication::clipboard()->text(), "cop wood");
  }

  void hostileTokensStayPlainText_data() {
    QTest::addColumn<QString>("token");
    QTest::addColumn<QString>("shown");
    for (const char* token : {"<s>", "<b>", "&amp;", "</p><h1>", "%1%2", "مرحبا"})
      QTest::newRow(token) << token << token;
    QTest::newRow("newline") << "a\nb"
                             << "a↵b";
    QTest::newRow("long") << QString(10'000, u'x') << QString(39, u'x') + "…";
  }

  void hostileTokensStayPlainText() {
    QFETCH(QString, token);
    QFETCH(QString, shown);
    Rig rig(setOf({.name = token, .rows = 3, .tokens = {token, "after", token}}, chain(3, 1)), count(1));
    rig.moveTo(rig.content.canvas(), rig.content.pointOf(0));
    QVERIFY(rig.label("contentHint").contains(shown));
    QVERIFY(tipAt(rig.content.canvas(), rig.content.pointOf(0)).startsWith("row 0 · " + shown + "\n"));
    QVERIFY(tipAt(rig.tree.canvas(), rig.tree.pointOf(3)).contains(shown));
    auto* table = rig.findChild<QTableView*>("clusterRows");
    QVERIFY(tipAt(table->viewport(), rowIn(table, 0)).contains(shown));
    for (const QLabel* label : rig.findChildren<QLabel*>()) {
      QVERIFY(label->isWindow() || label->textFormat() == Qt::PlainText);
    }
    QCoreApplication::processEvents();
    QCOMPARE(rig.size(), QSize(1280, 720));
    QCOMPARE(rig.list.width(), rig.list.sizeHint().width());
    QCOMPARE(rig.content.pointOf(1).y(), rig.content.pointOf(0).y());
  }

  void contentThatDoesNotFitItsRowsIsLeftOut() {
    SetContent content = points();
    content.points[3] = {qQNaN(), qInf()};
    content.points[4] = {1e308, -1e308};
    content.tokens = QStringList{"too", "few"};
    content.grid = {20, 100'000, 100'000};
    Rig rig(setOf(content, randomTree(25)), count(1));
    QCOMPARE(rig.content.canvas()->objectName(), "pointCanvas");
    QVERIFY(pixelsOf(shot(rig.content.canvas()), theme().clusters[0]) > 10);
    for (int row = 0; row < 25; ++row) QVERIFY(rig.content.canvas()->rect().contains(rig.content.pointOf(row)));
  }
};

QTEST_MAIN(LinkedViewsTest)
#include "LinkedViewsTest.moc"
