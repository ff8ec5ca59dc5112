#pragma once

#include <QApplication>
#include <QGridLayout>
#include <QHelpEvent>
#include <QLabel>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <numeric>
#include <random>

#include "widgets/clusters/ClusterList.h"
#include "widgets/content/ContentView.h"
#include "widgets/cut/CutBar.h"
#include "widgets/loss/LossView.h"
#include "widgets/tree/TreeView.h"

namespace coppice::rig {

inline CutRule count(int clusters) {
  return {CutRule::Kind::Clusters, static_cast<double>(clusters)};
}

/// Random pairs, joined at heights 1, 2, 3 and so on.
inline Linkage randomTree(std::int32_t leaves, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<NodeId> tops(leaves);
  std::iota(tops.begin(), tops.end(), 0);
  const auto take = [&] {
    std::swap(tops[random() % tops.size()], tops.back());
    const NodeId node = tops.back();
    tops.pop_back();
    return node;
  };
  std::vector<Join> joins;
  for (std::int32_t i = 0; i + 1 < leaves; ++i) {
    joins.push_back({take(), take(), i + 1.0});
    tops.push_back(leaves + i);
  }
  return sortAndNumber(leaves, joins);
}

/// A tree as deep as it has leaves, with each merge `step` above the last.
inline Linkage chain(std::int32_t leaves, double step) {
  std::vector<Join> joins;
  for (std::int32_t i = 0; i + 1 < leaves; ++i) joins.push_back({i == 0 ? 0 : leaves + i - 1, i + 1, (i + 1) * step});
  return sortAndNumber(leaves, joins);
}

inline SetContent words(std::int32_t rows) {
  SetContent content{.name = "words", .rows = rows, .dimensions = 8};
  for (std::int32_t row = 0; row < rows; ++row) content.tokens << "w" + QString::number(row);
  return content;
}

inline ShownSetPtr setOf(SetContent content, Linkage tree) {
  return std::make_shared<const ShownSet>(std::move(content), std::move(tree));
}

/// All views round one cut and one highlight, placed much as in the window.
class Rig : public QWidget {
public:
  Rig(ShownSetPtr shown, const CutRule& rule) : set(std::move(shown)) {
    auto* grid = new QGridLayout(this);
    grid->addWidget(&tree, 0, 0);
    grid->addWidget(&bar, 1, 0);
    grid->addWidget(&content, 2, 0);
    grid->addWidget(&list, 0, 1, 2, 1);
    grid->addWidget(&loss, 2, 1);
    grid->setColumnStretch(0, 1);
    grid->setRowStretch(0, 1);
    for (LinkedView* view : views()) link(view);
    connect(&tree, &TreeView::heightRequested, this, [this](double height) { cutBy({CutRule::Kind::Height, height}); });
    connect(&bar, &CutBar::ruleTyped, this, &Rig::cutBy);
    cutBy(rule);
    resize(1280, 720);
    show();
    activateWindow();
    if (!QTest::qWaitForWindowActive(this)) qFatal("The window did not open.");
    // Qt drops a move to where the last test left the pointer.
    moveTo(this, {1, 1});
  }

  void cutBy(const CutRule& rule) {
    cut = std::make_shared<const ShownCut>(set, rule);
    for (LinkedView* view : views()) view->setCut(cut);
  }

  void mark(const Highlight& next) {
    highlight = next;
    for (LinkedView* view : views()) view->setHighlight(highlight);
  }

  /// The mouse goes through the window, as the system's does.
  void moveTo(const QWidget* widget, QPoint point) { QTest::mouseMove(windowHandle(), widget->mapTo(this, point)); }

  void click(const QWidget* widget, QPoint point) {
    QTest::mouseClick(windowHandle(), Qt::LeftButton, {}, widget->mapTo(this, point));
  }

  void doubleClick(const QWidget* widget, QPoint point) {
    QTest::mouseDClick(windowHandle(), Qt::LeftButton, {}, widget->mapTo(this, point));
  }

  void drag(const QWidget* widget, QPoint from, QPoint to) {
    QTest::mousePress(windowHandle(), Qt::LeftButton, {}, widget->mapTo(this, from));
    for (int step = 1; step <= 4; ++step) moveTo(widget, from + (to - from) * step / 4);
    QTest::mouseRelease(windowHandle(), Qt::LeftButton, {}, widget->mapTo(this, to));
  }

  [[nodiscard]] QString label(const char* name) const { return findChild<QLabel*>(name)->text(); }

  ShownSetPtr set;
  ShownCutPtr cut;
  Highlight highlight;
  TreeView tree;
  CutBar bar;
  ContentView content;
  ClusterList list;
  LossView loss;

private:
  std::array<LinkedView*, 5> views() { return {&tree, &bar, &content, &list, &loss}; }

  void link(LinkedView* view) {
    connect(view, &LinkedView::clustersRequested, this, [this](int clusters) { cutBy(count(clusters)); });
    connect(view, &LinkedView::zoomRequested, &tree, &TreeView::zoomTo);
    connect(view, &LinkedView::nodeHovered, this, [this](NodeId node) {
      mark({node, highlight.pinned, highlight.matches});
    });
    connect(view, &LinkedView::nodePinned, this, [this](NodeId node) {
      mark({highlight.hovered, node, highlight.matches});
    });
  }
};

inline void turnWheel(QWidget* widget, QPoint at, int notches) {
  QWheelEvent event(at, widget->mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(widget, &event);
}

/// The tooltip as a user reads it.
inline QString tipAt(QWidget* widget, QPoint at) {
  QHelpEvent event(QEvent::ToolTip, at, widget->mapToGlobal(at));
  QApplication::sendEvent(widget, &event);
  return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
}

inline QImage shot(QWidget* widget) {
  return widget->grab().toImage();
}

inline int pixelsOf(const QImage& image, const QColor& colour) {
  int found = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) found += image.pixel(x, y) == colour.rgb() ? 1 : 0;
  }
  return found;
}

}  // namespace coppice::rig
