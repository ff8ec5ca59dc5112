#pragma once

#include <QImage>

#include "widgets/set/RowCanvas.h"
#include "widgets/set/TextFlow.h"

class QScrollBar;

namespace coppice {

/// Running text, each token tinted by its cluster.
class TextCanvas : public RowCanvas {
public:
  explicit TextCanvas(QWidget* parent);

  [[nodiscard]] QPoint pointOf(std::int32_t row) override;

protected:
  [[nodiscard]] std::int32_t rowAt(const QPointF& point) override;
  void layOut() override;
  void paint(QPainter& painter) override;
  void showSet() override;
  void showHighlight() override;
  void wheelEvent(QWheelEvent* event) override;

private:
  [[nodiscard]] QFont textFont() const;
  [[nodiscard]] QPoint origin() const;
  [[nodiscard]] std::pair<std::int32_t, std::int32_t> rowsInView() const;
  void cutStencil();
  void paintOutlines(QPainter& painter) const;
  void reveal(const std::vector<std::int32_t>& rows);

  QScrollBar* scroll_;
  TextFlow flow_;
  /// The page in view, lettered, with a rounded hole for each word. A new cut only lays colour behind it.
  QImage stencil_;
  Highlight revealed_;
};

}  // namespace coppice
