#pragma once

#include "widgets/theme/SharePlot.h"

namespace coppice {

/// Two curves of loss against the share of vectors kept, with the cut marked on them.
class LossPlot : public SharePlot {
public:
  LossPlot();

  void setOwnCurve(const std::vector<QPointF>& curve);
  void setCorpusCurve(const std::vector<QPointF>& curve);
  /// A mark with a negative share is not drawn.
  void setMarks(const QPointF& own, const QPointF& corpus);

protected:
  void fill(QCustomPlot& plot) const override;
  void paintMarks(QPainter& painter) const override;

private:
  void paintLegend(QPainter& painter) const;

  std::vector<QPointF> own_;
  std::vector<QPointF> corpus_;
  QPointF ownMark_{-1, 0};
  QPointF corpusMark_{-1, 0};
};

}  // namespace coppice
