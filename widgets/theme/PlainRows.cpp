#include "widgets/theme/PlainRows.h"

#include <QHeaderView>
#include <QTableView>

namespace coppice {

QTableView* plainRows(QAbstractItemModel* model, QAbstractItemDelegate* delegate) {
  auto* table = new QTableView;
  table->setModel(model);
  table->setItemDelegate(delegate);
  table->setShowGrid(false);
  table->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
  table->setTabKeyNavigation(false);
  table->setSelectionMode(QAbstractItemView::NoSelection);
  table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table->horizontalHeader()->hide();
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table->verticalHeader()->hide();
  table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 13);
  table->setMouseTracking(true);
  return table;
}

}  // namespace coppice
