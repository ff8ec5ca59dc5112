#pragma once

#include <QSlider>

namespace coppice {

/// A slider from 1 to a set's leaves whose value is the count itself. Its scale gives small counts more room.
class CountSlider : public QSlider {
public:
  explicit CountSlider(QWidget* parent = nullptr);

  [[nodiscard]] QPointF pointOf(int count) const;
  [[nodiscard]] QSize sizeHint() const override;
  [[nodiscard]] QSize minimumSizeHint() const override { return {120, sizeHint().height()}; }

  /// From the top edge to the middle of the groove.
  static constexpr int grooveY = 15;

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  [[nodiscard]] int countAt(double x) const;
  void paintTicks(QPainter& painter) const;

  double grip_ = 0;  ///< How far from the handle's middle the drag began.
  int unspentTurn_ = 0;
};

}  // namespace coppice
