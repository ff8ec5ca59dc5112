#pragma once

#include <QImage>
#include <functional>

class QIODevice;

namespace coppice {

/// Something that can be drawn on any device.
struct Picture {
  QSize size;
  /// That of the screen, which gives the size of lettering.
  int dotsPerInch;
  std::function<bool(QPaintDevice&)> draw;

  /// At twice the pixel density.
  [[nodiscard]] QImage image() const;
  /// As "png", "svg" or "pdf". False for any other format, or if the device fails.
  [[nodiscard]] bool write(QIODevice& device, const QString& format) const;
};

}  // namespace coppice
