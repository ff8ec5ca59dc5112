#pragma once

#include "widgets/shown/LinkedView.h"

class QLabel;

namespace coppice {

class ClusterRows;

/// This set's clusters, largest first, with their members. A click pins one; a double click or Enter zooms to it.
class ClusterList : public LinkedView {
  Q_OBJECT

public:
  explicit ClusterList(QWidget* parent = nullptr);

  [[nodiscard]] QSize sizeHint() const override { return {310, 480}; }

protected:
  void showSet() override;
  void showCut() override;
  void showHighlight() override;

private:
  QLabel* order_;
  ClusterRows* rows_;
};

}  // namespace coppice
