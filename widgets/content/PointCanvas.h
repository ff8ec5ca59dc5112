#pragma once

#include <QImage>

#include "widgets/content/RowCanvas.h"

namespace coppice {

/// A dot for each row, in its cluster's colour.
class PointCanvas : public RowCanvas {
public:
  explicit PointCanvas(QWidget* parent);

  [[nodiscard]] QPoint pointOf(std::int32_t row) override;

protected:
  [[nodiscard]] std::int32_t rowAt(const QPointF& point) override;
  void layOut() override;
  void paint(QPainter& painter) override;

private:
  /// A pixel that a dot covers, and how much of it, out of 256.
  struct Speck {
    std::ptrdiff_t offset;
    QRgb cover;
  };
  using Dot = std::vector<Speck>;

  [[nodiscard]] Dot dotOf(double radius) const;
  void stamp(const Dot& dot, std::int32_t row, QRgb colour);

  QImage sheet_;
  std::vector<QPoint> pixels_;  ///< Each row's place on the sheet.
  Dot plain_;
  Dot lit_;
  Dot rim_;
};

}  // namespace coppice
