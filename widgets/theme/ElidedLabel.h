#pragma once

#include <QLabel>

namespace coppice {

/// One line of plain text that gives way with an ellipsis, so that no text can stretch a layout.
class ElidedLabel : public QLabel {
public:
  explicit ElidedLabel(const char* role = "", QWidget* parent = nullptr);

  [[nodiscard]] QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace coppice
