#pragma once

#include <QImage>

#include "widgets/content/RowCanvas.h"
#include "widgets/content/TextFlow.h"

class QScrollBar;

namespace coppice {

/// Running text, each token tinted by its cluster. Of a set of patches it shows the rows outside the grid.
class TextCanvas : public RowCanvas {
public:
  explicit TextCanvas(QWidget* parent);

  [[nodiscard]] QPoint pointOf(std::int32_t row) override;

protected:
  [[nodiscard]] std::int32_t rowAt(const QPointF& point) override;
  void layOut() override;
  void paint(QPainter& painter) override;
  [[nodiscard]] QSize wholeSize() const override;
  void paintWhole(QPainter& painter) override;
  void reveal(const std::vector<std::int32_t>& wanted) override;
  void showSet() override;
  void showHighlight() override;
  void wheelEvent(QWheelEvent* event) override;

private:
  [[nodiscard]] QFont textFont() const;
  [[nodiscard]] QPoint origin() const;
  [[nodiscard]] std::pair<std::int32_t, std::int32_t> piecesInView() const;
  [[nodiscard]] std::int32_t rowOf(std::int32_t piece) const;
  [[nodiscard]] QRect boxOfRow(std::int32_t row) const;
  void cutStencil();
  [[nodiscard]] QColor tintOf(std::int32_t row) const;
  void paintLetters(QPainter& painter, std::int32_t first, std::int32_t end) const;
  void paintOutlines(QPainter& painter, std::int32_t first, std::int32_t end) const;

  QScrollBar* scroll_;
  std::vector<WordPiece> pieces_;
  TextFlow flow_;
  /// The text in view, on an opaque background with a transparent box behind each word. A new cut only paints colours
  /// under this image, and draws no text.
  QImage stencil_;
  Highlight revealed_;
};

}  // namespace coppice
