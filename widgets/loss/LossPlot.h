#pragma once

#include <QPixmap>
#include <QPointF>
#include <QWidget>
#include <vector>

namespace coppice {

/// Two curves of loss against the share of vectors kept, with the cut marked on them.
class LossPlot : public QWidget {
  Q_OBJECT

public:
  explicit LossPlot(QWidget* parent = nullptr);

  void setOwnCurve(const std::vector<QPointF>& curve);
  void setCorpusCurve(const std::vector<QPointF>& curve);
  /// A mark with a negative share is not drawn.
  void setMarks(const QPointF& own, const QPointF& corpus);

  [[nodiscard]] QPointF pointOf(const QPointF& value) const;

signals:
  void shareRequested(double share);

protected:
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

private:
  [[nodiscard]] QRect area() const;
  void drawChart();
  void paintLegend(QPainter& painter) const;

  std::vector<QPointF> own_;
  std::vector<QPointF> corpus_;
  QPointF ownMark_{-1, 0};
  QPointF corpusMark_{-1, 0};
  QPixmap chart_;  ///< Axes and curves, which no step of the slider changes.
};

}  // namespace coppice
