#pragma once

#include <QAbstractListModel>

#include "widgets/shown/ShownCut.h"

namespace coppice {

/// A cut's clusters, largest first. A row's text is made only when a view asks for it.
class ClusterModel : public QAbstractListModel {
public:
  using QAbstractListModel::QAbstractListModel;

  void setCut(ShownCutPtr cut);

  [[nodiscard]] NodeId nodeAt(const QModelIndex& index) const { return index.isValid() ? nodes_[index.row()] : noNode; }
  [[nodiscard]] QModelIndex indexOf(NodeId cluster) const;

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
  ShownCutPtr cut_;
  std::vector<NodeId> nodes_;
};

}  // namespace coppice
