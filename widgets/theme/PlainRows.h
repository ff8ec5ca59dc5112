#pragma once

class QAbstractItemDelegate;
class QAbstractItemModel;
class QTableView;

namespace coppice {

/// A list of rows of one height, with no selection of its own: the delegate draws everything. It is a table of one
/// column, because a list view lays out every row again whenever the model is reset.
[[nodiscard]] QTableView* plainRows(QAbstractItemModel* model, QAbstractItemDelegate* delegate);

}  // namespace coppice
