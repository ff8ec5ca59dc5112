#pragma once

#include <QLabel>

namespace coppice {

/// One line of plain text that gives way with an ellipsis, so that no text can stretch a layout.
class ElidedLabel : public QLabel {
public:
  explicit ElidedLabel(const char* role = "", QWidget* parent = nullptr);

  [[nodiscard]] QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

  /// Takes only the room that is left over, and shows nothing unless all its text fits there.
  void makeOptional();

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  bool optional_ = false;
};

}  // namespace coppice
