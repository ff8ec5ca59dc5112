#pragma once

#include <QPixmap>
#include <QWidget>

#include "widgets/compare/ShownComparison.h"

class QCustomPlot;

namespace coppice {

/// A small chart of a comparison. It is drawn once; a step of the slider only moves the mark on it.
class ComparePlot : public QWidget {
  Q_OBJECT

public:
  ComparePlot(const char* name, const QString& description);

  void setComparison(ShownComparisonPtr shown);
  void setClusters(std::int32_t clusters);

  /// Where the mark stands at a count.
  [[nodiscard]] QPointF pointOf(std::int32_t clusters) const { return pixelOf(sharesOf(clusters)); }

protected:
  [[nodiscard]] const ShownComparisonPtr& shown() const { return shown_; }
  [[nodiscard]] QRect area() const;
  [[nodiscard]] QPointF pixelOf(const QPointF& shares) const;

  /// A count's place in the chart, whose axes both run from 0 to 1.
  [[nodiscard]] virtual QPointF sharesOf(std::int32_t clusters) const = 0;
  virtual void fill(QCustomPlot& plot) const = 0;

  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;

private:
  void drawChart();

  ShownComparisonPtr shown_;
  std::int32_t clusters_ = 1;
  QPixmap chart_;
};

/// The adjusted Rand index against the number of clusters. A click or drag asks for that count.
class AgreementPlot : public ComparePlot {
  Q_OBJECT

public:
  AgreementPlot();

signals:
  void clustersRequested(int clusters);

protected:
  [[nodiscard]] QPointF sharesOf(std::int32_t clusters) const override;
  void fill(QCustomPlot& plot) const override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
};

/// Their sorted heights against ours.
class HeightsPlot : public ComparePlot {
public:
  HeightsPlot();

protected:
  [[nodiscard]] QPointF sharesOf(std::int32_t clusters) const override;
  void fill(QCustomPlot& plot) const override;

private:
  [[nodiscard]] double topOf(Side side) const;
};

}  // namespace coppice
