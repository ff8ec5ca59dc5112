#pragma once

#include <QScrollArea>

class QVBoxLayout;

namespace coppice {

/// A page with one narrow column in its middle, which scrolls if it is too tall.
class CentredPage : public QScrollArea {
public:
  explicit CentredPage(QWidget* parent = nullptr);

protected:
  [[nodiscard]] QVBoxLayout& column() const { return *column_; }

private:
  QVBoxLayout* column_;
};

}  // namespace coppice
