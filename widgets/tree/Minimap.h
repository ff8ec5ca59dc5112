#pragma once

#include <QWidget>

#include "widgets/tree/TreeStrokes.h"

namespace coppice {

/// The whole tree in small, with the part in view marked.
class Minimap : public QWidget {
  Q_OBJECT

public:
  explicit Minimap(QWidget* parent);

  void setScale(const HeightScale& scale);
  void setCut(ShownCutPtr cut);
  void setWindow(double first, double last);

signals:
  void centreRequested(double position);

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

private:
  [[nodiscard]] TreeFrame frame() const;

  ShownCutPtr cut_;
  HeightScale scale_;
  TreeStrokes strokes_;
  double first_ = 0;
  double last_ = 0;
};

}  // namespace coppice
