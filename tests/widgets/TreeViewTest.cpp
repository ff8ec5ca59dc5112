#include <QBuffer>
#include <QMenu>
#include <QPainter>
#include <QSvgRenderer>
#include <QTimer>
#include <QToolButton>

#include "Rig.h"

using namespace coppice;
using namespace coppice::rig;

class TreeViewTest : public QObject {
  Q_OBJECT

private slots:
  void initTestCase() { applyTheme(Theme::Mode::Light); }

  void branchesHaveTheirClustersColourInBothThemes() {
    Rig rig(setOf(words(40), randomTree(40)), count(6));
    rig.tree.setHeights(HeightScale::Kind::Linear);
    for (const auto mode : {Theme::Mode::Dark, Theme::Mode::Light}) {
      applyTheme(mode);
      QCoreApplication::processEvents();
      const QImage image = shot(rig.tree.canvas());
      QCOMPARE(image.pixelColor(2, 2), theme().surface);
      for (NodeId node = 40; node < 79; ++node) {
        if (std::abs(rig.tree.pointOf(node).y() - rig.tree.cutHandle().y()) < 3) continue;
        const NodeId leaf = rig.set->layout().leavesUnder(node).front();
        const Hue hue = rig.set->tree().heightOf(node) > 34 ? grey : rig.cut->hueOfRow(leaf);
        QCOMPARE(image.pixelColor(rig.tree.pointOf(node)), theme().colourOf(hue));
      }
    }
  }

  void draggingTheLineMovesTheCut() {
    Rig rig(setOf(words(20), randomTree(20)), count(3));
    const auto between = [&](NodeId node) {
      return QPoint(rig.tree.cutHandle().x(), (rig.tree.pointOf(node).y() + rig.tree.pointOf(node + 1).y()) / 2);
    };
    rig.drag(rig.tree.canvas(), rig.tree.cutHandle(), between(27));
    QCOMPARE(rig.cut->cut().clusters, 12);
    QVERIFY(rig.label("cutPill").startsWith("12 clusters · height 8."));
    const QPoint onLine = rig.tree.cutHandle() + QPoint(300, 0);
    rig.drag(rig.tree.canvas(), onLine, {onLine.x(), -20});
    QCOMPARE(rig.label("cutPill"), "1 cluster · height 19.0");
    rig.drag(rig.tree.canvas(), rig.tree.cutHandle(), {50, rig.tree.canvas()->height()});
    QCOMPARE(rig.cut->cut().clusters, 20);
  }

  void theWheelZoomsAboutThePointerAndADragPans() {
    Rig rig(setOf(words(500), randomTree(500)), count(100));
    const NodeId leaf = rig.set->layout().leafOrder()[200];
    const QPoint at = rig.tree.pointOf(leaf);
    auto* minimap = rig.findChild<QWidget*>("minimap");
    QVERIFY(!minimap->isVisible());
    turnWheel(rig.tree.canvas(), at, 4);
    QVERIFY(rig.tree.leavesInView() < 200);
    QVERIFY(std::abs(rig.tree.pointOf(leaf).x() - at.x()) <= 2);
    QVERIFY(minimap->isVisible());

    const int before = rig.tree.pointOf(leaf).x();
    rig.drag(rig.tree.canvas(), at, at + QPoint(120, 0));
    QCOMPARE(rig.tree.pointOf(leaf).x(), before + 120);
    QCOMPARE(rig.highlight.pinned, noNode);

    rig.click(minimap, {minimap->width() - 4, 20});
    QVERIFY(rig.tree.canvas()->rect().contains(rig.tree.pointOf(rig.set->layout().leafOrder().back())));
    QTest::mouseClick(rig.findChild<QToolButton*>("fitButton"), Qt::LeftButton);
    QCOMPARE(rig.tree.pointOf(leaf), at);
    QVERIFY(!minimap->isVisible());
    turnWheel(rig.tree.canvas(), at, -5);
    QCOMPARE(rig.tree.leavesInView(), 500.0);
  }

  void aBranchIsHoveredPinnedAndZoomedTo() {
    Rig rig(setOf(words(40), randomTree(40)), count(20));
    const NodeId branch = 75;
    const int size = rig.set->tree().sizeOf(branch);
    const QPoint at = rig.tree.pointOf(branch);
    rig.moveTo(rig.tree.canvas(), at);
    QCOMPARE(rig.highlight.hovered, branch);
    rig.click(rig.tree.canvas(), at);
    rig.moveTo(&rig.bar, {5, 5});
    QCOMPARE(rig.highlight.pinned, branch);
    QCOMPARE(rig.highlight.hovered, noNode);
    rig.click(rig.tree.canvas(), at);
    QCOMPARE(rig.highlight.pinned, noNode);
    rig.doubleClick(rig.tree.canvas(), at);
    QCOMPARE(rig.highlight.pinned, branch);
    QVERIFY(rig.tree.leavesInView() >= size && rig.tree.leavesInView() < 40);
    const QString tip = tipAt(rig.tree.canvas(), rig.tree.pointOf(branch));
    QVERIFY(tip.startsWith(QString("%1 tokens · height 36.0\nw").arg(size)));
  }

  void leavesGetLabelsOfTheirOwnOnceTheyFit() {
    Rig rig(setOf(words(500), randomTree(500)), count(5));
    const NodeId leaf = rig.set->layout().leafOrder()[250];
    const auto labels = [&] {
      QBuffer svg;
      svg.open(QIODevice::WriteOnly);
      return rig.tree.picture().write(svg, "svg") ? svg.data().count(">w") - 1 : -1;
    };
    QVERIFY(labels() > 0 && labels() <= 5);
    rig.moveTo(rig.tree.canvas(), rig.tree.pointOf(leaf));
    QCOMPARE(rig.highlight.hovered, rig.cut->clusterOfRow(leaf));
    turnWheel(rig.tree.canvas(), rig.tree.pointOf(leaf), 10);
    QVERIFY(std::abs(static_cast<double>(labels()) - rig.tree.leavesInView()) <= 1);
    rig.moveTo(rig.tree.canvas(), rig.tree.pointOf(leaf) + QPoint(0, 1));
    QCOMPARE(rig.highlight.hovered, leaf);
  }

  void theMenuChangesTheHeightScale() {
    Rig rig(setOf(words(4), {4, {{0, 1, 1, 2}, {2, 4, 2, 3}, {3, 5, 100, 4}}}), count(2));
    const auto level = [&](NodeId node) {
      const double floor = rig.tree.pointOf(0).y() - 27;
      return (floor - rig.tree.pointOf(node).y()) / (floor - rig.tree.pointOf(6).y());
    };
    auto* button = rig.findChild<QToolButton*>("heightsButton");
    const auto choose = [&](int index) {
      QMenu* menu = button->menu();
      QTimer::singleShot(0, menu, [=] {
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions()[index]).center());
      });
      QTest::mouseClick(button, Qt::LeftButton);
    };
    QCOMPARE(button->text(), "Log heights");
    QVERIFY(std::abs(level(5) - std::log(3) / std::log(101)) < 0.01);
    choose(0);
    QVERIFY(std::abs(level(5) - 0.02) < 0.01);
    choose(2);
    QCOMPARE(button->text(), "Rank heights");
    QVERIFY(std::abs(level(5) - 2.0 / 3) < 0.01);
  }

  void picturesHoldTheTree() {
    Rig rig(
        setOf({.name = "<b>&", .rows = 3, .tokens = {"<s>", "&amp;", QString(QChar(1)) + QChar(0xffff)}}, chain(3, 1)),
        count(1));
    const auto written = [&](const char* format) {
      QBuffer file;
      file.open(QIODevice::WriteOnly);
      return rig.tree.picture().write(file, format) ? file.data() : QByteArray();
    };
    const QImage png = QImage::fromData(written("png"));
    QCOMPARE(png.width(), 2 * rig.tree.canvas()->width());
    const int inPng = pixelsOf(png, theme().clusters[0]);
    QVERIFY(inPng > 1000);

    QSvgRenderer svg(written("SVG"));
    QVERIFY(svg.isValid());
    QVERIFY(written("svg").contains("&lt;s&gt;") && !written("svg").contains("<image"));
    QImage drawn(png.size(), QImage::Format_RGB32);
    QPainter painter(&drawn);
    svg.render(&painter);
    QVERIFY(std::abs(pixelsOf(drawn, theme().clusters[0]) - inPng) < inPng / 10);

    QVERIFY(written("pdf").startsWith("%PDF") && written("pdf").contains("/FontDescriptor"));
    QVERIFY(written("gif").isEmpty());
    QBuffer readOnly;
    readOnly.open(QIODevice::ReadOnly);
    QTest::ignoreMessage(QtWarningMsg, QRegularExpression("ReadOnly"));
    QVERIFY(!rig.tree.picture().write(readOnly, "svg"));
  }

  void tinyAndBadSetsShowSomethingSensible_data() {
    QTest::addColumn<int>("rows");
    QTest::addColumn<int>("leaves");
    QTest::addColumn<double>("step");
    QTest::addColumn<QString>("problem");
    QTest::addColumn<QString>("shown");
    QTest::newRow("no rows") << 0 << 0 << 1.0 << ""
                             << "This set has no rows.";
    QTest::newRow("one row") << 1 << 1 << 1.0 << ""
                             << "This set has one row";
    QTest::newRow("all protected") << 2 << 0 << 1.0 << ""
                                   << "Every row of this set is protected";
    QTest::newRow("one leaf") << 3 << 1 << 1.0 << ""
                              << "Only one row";
    QTest::newRow("bad") << 5 << 0 << 1.0 << "<b>row 3</b> has a NaN"
                         << "<b>row 3</b> has a NaN";
    QTest::newRow("two rows") << 2 << 2 << 1.0 << ""
                              << "2 clusters · height 0";
    QTest::newRow("identical rows") << 30 << 30 << 0.0 << ""
                                    << "1 cluster · height 0";
    QTest::newRow("as deep as wide") << 20'000 << 20'000 << 1.0 << ""
                                     << "2 clusters · height 19999";
  }

  void tinyAndBadSetsShowSomethingSensible() {
    QFETCH(int, rows);
    QFETCH(int, leaves);
    QFETCH(double, step);
    QFETCH(QString, problem);
    QFETCH(QString, shown);
    SetContent content = words(rows);
    content.problem = problem;
    Rig rig(setOf(content, chain(leaves, step)), count(2));
    const auto* label = rig.findChild<QLabel*>(leaves < 2 ? "treeMessage" : "cutPill");
    QVERIFY(label->isVisible());
    QCOMPARE(label->textFormat(), Qt::PlainText);
    QVERIFY2(label->text().startsWith(shown), qPrintable(label->text()));
    QCOMPARE(rig.tree.canvas()->isVisible(), leaves >= 2);
    QCOMPARE(rig.findChild<QWidget*>("clusterSlider")->isEnabled(), leaves >= 2);

    for (int y = 60; y < 720; y += 110) {
      for (int x = 30; x < 1280; x += 290) rig.doubleClick(&rig, {x, y});
    }
    QCOMPARE(shot(&rig).size(), QSize(1280, 720));
    QVERIFY(!rig.tree.picture().image().isNull());
  }

  void anotherSetStartsAfresh() {
    Rig rig(setOf(words(500), randomTree(500)), count(5));
    rig.mark({998, 990, {499}});
    rig.tree.zoomBy(4);
    rig.set = setOf(words(3), chain(3, 1));
    rig.cutBy(count(2));
    QCOMPARE(rig.tree.leavesInView(), 3.0);
    QCOMPARE(rig.tree.highlight(), Highlight{});
    QCOMPARE(pixelsOf(shot(&rig), theme().match), 0);
  }
};

QTEST_MAIN(TreeViewTest)
#include "TreeViewTest.moc"
