#include "Rig.h"

using namespace coppice;
using namespace coppice::rig;

namespace {

/// In a picture that was merely scaled up by 2, every pair of pixels is equal.
int finePixelsIn(const QImage& image) {
  int fine = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x + 1 < image.width(); x += 2) fine += image.pixel(x, y) != image.pixel(x + 1, y) ? 1 : 0;
  }
  return fine;
}

}  // namespace

class DensityTest : public QObject {
  Q_OBJECT

public:
  static void initMain() { qputenv("QT_SCALE_FACTOR", "2"); }

private slots:
  void initTestCase() { applyTheme(Theme::Mode::Light); }

  void viewsUseEveryPixelAndTheMouseStillHits() {
    SetContent points{.rows = 40};
    for (int row = 0; row < 40; ++row) points.points.emplace_back(row, row % 3);
    for (const SetContent& content : {words(40), points}) {
      Rig rig(setOf(content, randomTree(40)), count(6));
      for (QWidget* canvas : {rig.tree.canvas(), rig.content.canvas(), rig.loss.canvas()}) {
        QCOMPARE(shot(canvas).size(), 2 * canvas->size());
        QVERIFY2(finePixelsIn(shot(canvas)) > 300, qPrintable(canvas->objectName()));
      }
      rig.moveTo(rig.content.canvas(), rig.content.pointOf(31));
      QCOMPARE(rig.highlight.hovered, rig.cut->clusterOfRow(31));
      rig.moveTo(rig.tree.canvas(), rig.tree.pointOf(55));
      QCOMPARE(rig.highlight.hovered, 55);
    }
  }
};

QTEST_MAIN(DensityTest)
#include "DensityTest.moc"
