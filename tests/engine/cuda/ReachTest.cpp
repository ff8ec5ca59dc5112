#include <QTest>

#include "compute/cuda/Runtime.h"

using coppice::cuda::Card;

/// What a card may touch, judged from the runtime's description of a pointer. It needs no card.
class ReachTest : public QObject {
  Q_OBJECT

private slots:
  void anotherCardsMemoryNeedsPeerAccess() {
    int anything = 0;
    for (const Card& card : {Card{.device = 0}, Card{.device = 0, .readsHostMemory = 1}}) {
      QVERIFY(card.reaches({.type = cudaMemoryTypeDevice, .device = 0}));
      QVERIFY(!card.reaches({.type = cudaMemoryTypeDevice, .device = 1}));
      QVERIFY(card.reaches({.type = cudaMemoryTypeDevice, .device = 1, .devicePointer = &anything}));
    }
  }

  void plainHostMemoryNeedsACardThatReadsIt() {
    QVERIFY(!Card{}.reaches({.type = cudaMemoryTypeUnregistered}));
    QVERIFY(Card{.readsHostMemory = 1}.reaches({.type = cudaMemoryTypeUnregistered}));
  }
};

QTEST_APPLESS_MAIN(ReachTest)
#include "ReachTest.moc"
