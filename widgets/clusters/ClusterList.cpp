#include "widgets/clusters/ClusterList.h"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QScrollBar>
#include <QTableView>
#include <QToolButton>
#include <utility>

#include "widgets/clusters/ClusterDelegate.h"
#include "widgets/theme/PlainRows.h"

namespace coppice {

ClusterList::ClusterList(QWidget* parent)
    : LinkedView(parent),
      order_(new QToolButton),
      model_(new ClusterModel(this)),
      table_(plainRows(model_, new ClusterDelegate(this, model_))) {
  setAccessibleName("Clusters");
  table_->setObjectName("clusterRows");
  table_->setAccessibleName("Clusters");
  table_->installEventFilter(this);
  table_->viewport()->installEventFilter(this);
  order_->setObjectName("aside");
  order_->setAccessibleName("Order of the clusters");
  order_->setToolTip("Largest or loosest first (O). The loosest cluster is the one whose last merge is highest.");
  order_->setFocusPolicy(Qt::TabFocus);
  setRole(order_, "aside");
  order_->setText("largest ▾");
  connect(order_, &QToolButton::clicked, this, &ClusterList::toggleOrder);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 2, 4);
  column->setSpacing(0);
  column->addWidget(order_);
  column->addWidget(table_, 1);
}

void ClusterList::toggleOrder() {
  const bool wasBySize = model_->order() == ClusterOrder::LargestFirst;
  model_->setOrder(wasBySize ? ClusterOrder::LoosestFirst : ClusterOrder::LargestFirst);
  order_->setText(wasBySize ? "loosest ▾" : "largest ▾");
  table_->scrollToTop();
}

bool ClusterList::eventFilter(QObject* watched, QEvent* event) {
  if (watched == table_) {
    if (event->type() != QEvent::KeyPress) return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    const QModelIndex pinned = indexOf(highlight().pinned);
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
      const QModelIndex next = model_->index(pinned.isValid() ? pinned.row() + (key == Qt::Key_Up ? -1 : 1) : 0);
      if (next.isValid()) emit nodePinned(model_->nodeAt(next));
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && pinned.isValid()) {
      emit zoomRequested(highlight().pinned);
    } else {
      event->ignore();
    }
    return true;
  }
  const auto pointedAt = [&] { return model_->nodeAt(table_->indexAt(static_cast<QMouseEvent*>(event)->pos())); };
  if (event->type() == QEvent::Leave) hover(noNode);
  if (event->type() == QEvent::MouseMove) hover(pointedAt());
  if (event->type() == QEvent::MouseButtonPress && static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton) {
    togglePin(pointedAt());
  }
  if (event->type() == QEvent::MouseButtonDblClick) {
    const NodeId node = pointedAt();
    emit nodePinned(node);
    if (node != noNode) emit zoomRequested(node);
    return true;
  }
  return false;
}

/// The row of the cluster that holds the node's first leaf.
QModelIndex ClusterList::indexOf(NodeId node) const {
  return node == noNode ? QModelIndex() : model_->indexOf(cut()->clusterAt(cut()->set().layout().firstPosition(node)));
}

void ClusterList::showSet() {
  revealedPin_ = noNode;
  restingScroll_.reset();
  table_->verticalScrollBar()->setValue(0);
}

void ClusterList::showCut() {
  model_->setCut(cut());
  order_->setVisible(cut() && cut()->cut().clusters > 1);
}

void ClusterList::showHighlight() {
  QScrollBar* scroll = table_->verticalScrollBar();
  if (restingScroll_) scroll->setValue(*std::exchange(restingScroll_, std::nullopt));
  if (highlight().pinned != revealedPin_) table_->scrollTo(indexOf(highlight().pinned));
  if (highlight().hovered != noNode && !table_->underMouse()) {
    restingScroll_ = scroll->value();
    table_->scrollTo(indexOf(highlight().hovered));
  }
  revealedPin_ = highlight().pinned;
  table_->viewport()->update();
}

}  // namespace coppice
