#pragma once

#include "widgets/shown/LinkedView.h"
#include "widgets/tree/HeightScale.h"

class QLabel;
class QMenu;
class QToolButton;

namespace coppice {

class ElidedLabel;
class TreePlot;

/// The dendrogram under its header, or a message where the set has no tree to draw.
class TreeView : public LinkedView {
  Q_OBJECT

public:
  explicit TreeView(QWidget* parent = nullptr);

  [[nodiscard]] HeightScale::Kind heights() const;
  void setHeights(HeightScale::Kind kind);
  void fit();
  void zoomTo(NodeId node);
  /// Above 1 zooms in, about the middle.
  void zoomBy(double factor);

  /// The plot as it stands, at twice the pixel density.
  [[nodiscard]] QImage picture() const;
  /// Writes the plot as "png", "svg" or "pdf". False for any other format, or if the device fails.
  [[nodiscard]] bool writePicture(QIODevice& device, const QString& format) const;

  /// The widget that takes the mouse, and places in it.
  [[nodiscard]] QWidget* canvas() const;
  [[nodiscard]] QPoint pointOf(NodeId node) const;
  [[nodiscard]] QPoint cutHandle() const;
  /// How many leaves fit across the plot at this zoom.
  [[nodiscard]] double leavesInView() const;

signals:
  /// The cut line was dragged.
  void heightRequested(double height);
  void heightsChanged(coppice::HeightScale::Kind kind);

protected:
  void showSet() override;
  void showCut() override;
  void showHighlight() override;

private:
  QLayout* makeHeader();
  QMenu* makeHeightsMenu();
  [[nodiscard]] QString caption() const;

  ElidedLabel* name_;
  ElidedLabel* shape_;
  QLabel* pill_;
  QToolButton* heightsButton_;
  QToolButton* fitButton_;
  TreePlot* plot_;
  QLabel* message_;
};

}  // namespace coppice
