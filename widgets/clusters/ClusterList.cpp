#include "widgets/clusters/ClusterList.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTableView>

#include "widgets/clusters/ClusterModel.h"
#include "widgets/theme/Wording.h"

namespace coppice {
namespace {

/// A swatch, the size and the members.
class ClusterDelegate : public QAbstractItemDelegate {
public:
  ClusterDelegate(LinkedView* list, const ClusterModel* model)
      : QAbstractItemDelegate(list), list_(list), model_(model) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {200, option.fontMetrics.height() + 13};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const ShownSet& set = list_->cut()->set();
    const NodeId node = model_->nodeAt(index);
    const QRect row = option.rect.adjusted(6, 1, -4, -1);
    painter->save();
    paintMarks(*painter, row, node);

    const int widest =
        option.fontMetrics.horizontalAdvance(countText(set.tree().sizeOf(model_->nodeAt(model_->index(0)))));
    const QRect size(row.left() + 30, row.top(), widest, row.height());
    painter->setPen(theme().muted);
    painter->drawText(size, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, countText(set.tree().sizeOf(node)));

    const QRect room = row.adjusted(30 + widest + 12, 0, -18, 0);
    painter->setPen(theme().text);
    painter->setLayoutDirection(Qt::LeftToRight);
    painter->drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                      option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, room.width()));
    painter->restore();
  }

private:
  void paintMarks(QPainter& painter, const QRect& row, NodeId node) const {
    const ShownSet& set = list_->cut()->set();
    const Highlight& highlight = list_->highlight();
    const auto overlaps = [&](NodeId other) {
      return other != noNode && (set.isUnder(set.layout().leavesUnder(other).front(), node) ||
                                 set.isUnder(set.layout().leavesUnder(node).front(), other));
    };
    const QColor colour = theme().colourOf(set.hueOf(node));
    painter.setRenderHint(QPainter::Antialiasing);
    if (overlaps(highlight.pinned) || overlaps(highlight.hovered)) {
      painter.setPen(overlaps(highlight.hovered) ? QPen(colour) : QPen(Qt::NoPen));
      painter.setBrush(overlaps(highlight.pinned) ? theme().selection : theme().tint(colour, 0.14));
      painter.drawRoundedRect(QRectF(row).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(QRect(row.left() + 9, row.center().y() - 5, 12, 12), 3, 3);
    if (std::ranges::any_of(highlight.matches,
                            [&](std::int32_t match) { return set.isUnder(set.leafOf(match), node); })) {
      painter.setPen(QPen(theme().mode == Theme::Mode::Light ? theme().text : theme().surface, 1.2));
      painter.setBrush(theme().match);
      painter.drawEllipse(QPointF(row.right() - 9, row.center().y() + 1), 4, 4);
    }
  }

  const LinkedView* list_;
  const ClusterModel* model_;
};

}  // namespace

ClusterList::ClusterList(QWidget* parent)
    : LinkedView(parent),
      order_(plainLabel("largest first", "caption")),
      model_(new ClusterModel(this)),
      table_(new QTableView) {
  setAccessibleName("Clusters");
  setUpTable();
  auto* header = new QHBoxLayout;
  header->setContentsMargins(15, 12, 14, 9);
  header->addWidget(plainLabel("Clusters", "title"), 1);
  header->addWidget(order_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 2, 4);
  column->setSpacing(0);
  column->addLayout(header);
  column->addWidget(table_, 1);
}

/// A table of one column, because a list view lays out every row again at each step.
void ClusterList::setUpTable() {
  table_->setObjectName("clusterRows");
  table_->setAccessibleName("Clusters, largest first");
  table_->setModel(model_);
  table_->setItemDelegate(new ClusterDelegate(this, model_));
  table_->setShowGrid(false);
  table_->setTabKeyNavigation(false);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table_->horizontalHeader()->hide();
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 13);
  table_->setMouseTracking(true);
  table_->installEventFilter(this);
  table_->viewport()->installEventFilter(this);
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
  revealed_ = noNode;
  table_->verticalScrollBar()->setValue(0);
}

void ClusterList::showCut() {
  model_->setCut(cut());
  order_->setVisible(cut() && cut()->cut().clusters > 1);
}

void ClusterList::showHighlight() {
  const NodeId wanted =
      highlight().hovered == noNode || table_->underMouse() ? highlight().pinned : highlight().hovered;
  if (std::exchange(revealed_, wanted) != wanted && wanted != noNode) table_->scrollTo(indexOf(wanted));
  table_->viewport()->update();
}

}  // namespace coppice
