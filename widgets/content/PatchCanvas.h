#pragma once

#include <QImage>
#include <functional>

#include "widgets/content/RowCanvas.h"

namespace coppice {

/// The patches tinted by cluster over their picture. Where there is room, the bare picture stands to one side, and to
/// the other the picture as pooling leaves it: each cluster in the mean colour of its patches.
class PatchCanvas : public RowCanvas {
public:
  explicit PatchCanvas(QWidget* parent);

  [[nodiscard]] QPoint pointOf(std::int32_t row) override;

protected:
  [[nodiscard]] std::int32_t rowAt(const QPointF& point) override;
  void layOut() override;
  void paint(QPainter& painter) override;

private:
  [[nodiscard]] std::int32_t rowOf(int x, int y) const { return grid().firstRow + y * grid().width + x; }
  /// A patch's place within a panel.
  [[nodiscard]] QRect cell(int x, int y) const;
  [[nodiscard]] std::vector<QRgb> tints() const;
  [[nodiscard]] std::vector<QRgb> pooledColours() const;
  void paintCells(QPainter& painter, const std::vector<QRgb>& colours) const;
  /// Lines between patches that `groupOf` tells apart.
  void paintBorders(QPainter& painter, const QColor& colour, int width,
                    const std::function<int(std::int32_t)>& groupOf) const;
  void paintPanel(QPainter& painter, std::size_t panel) const;

  QSize panelSize_;
  std::vector<QPoint> panels_;  ///< The corners of the tinted, the pooled and the bare picture.
  QImage picture_;
  QImage faded_;
  QImage patchColours_;
};

}  // namespace coppice
