#pragma once

#include <QWidget>
#include <optional>

#include "widgets/tree/TreeScene.h"

namespace coppice {

/// The QCustomPlot that holds the axes and the tree's plottable, behind a face that keeps its large header to one file.
class TreeChart {
public:
  explicit TreeChart(QWidget* parent);

  [[nodiscard]] QWidget* widget() const;

  void setCut(ShownCutPtr cut);
  void setScale(const HeightScale& scale);
  void setHighlight(const Highlight& highlight);
  void setWindow(double first, double last);
  /// While the line is dragged it follows the pointer, and not the cut.
  void setLine(bool lit, std::optional<double> draggedTo);

  /// Needs a cut.
  [[nodiscard]] TreeScene scene() const;
  [[nodiscard]] NodeId nodeAt(const QPointF& point) const;

  /// Draws the chart under a caption, on a device of `pictureSize()`.
  [[nodiscard]] bool drawOn(QPaintDevice& device, const QString& caption) const;
  [[nodiscard]] QSize pictureSize() const;

private:
  class Plot;
  class Plottable;

  Plot* plot_;
  Plottable* tree_;
};

}  // namespace coppice
