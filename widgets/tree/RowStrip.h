#pragma once

#include <QColor>
#include <QStringList>
#include <vector>

namespace coppice {

/// A value for each row of a set, to be drawn under the leaves. It can be made on any thread.
class RowStrip {
public:
  /// Give numbers or classes. With neither, the strip keeps its room and stays blank.
  explicit RowStrip(QString name, std::vector<double> numbers = {}, QStringList classes = {});

  [[nodiscard]] const QString& name() const { return name_; }
  [[nodiscard]] std::int32_t rows() const { return static_cast<std::int32_t>(shades_.size()); }
  /// A class has a colour of its own. A number is the stronger the nearer it is to the set's largest.
  [[nodiscard]] QColor colourOf(std::int32_t row) const;
  /// "score: 0.82".
  [[nodiscard]] QString describe(std::int32_t row) const;

private:
  QString name_;
  std::vector<double> numbers_;
  QStringList classes_;
  /// For classes, their numbers. For numbers, their share of the range, or NaN.
  std::vector<float> shades_;
};

}  // namespace coppice
