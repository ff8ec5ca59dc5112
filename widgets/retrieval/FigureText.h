#pragma once

#include <QString>

namespace coppice {

/// "0.373".
[[nodiscard]] inline QString figureText(double figure, int decimals) {
  return QString::number(figure, 'f', decimals).replace(u'-', u'−');
}

/// "+0.004", "−0.012", or "0.000" for a change too small to show.
[[nodiscard]] inline QString changeText(double change, int decimals) {
  const QString size = figureText(qAbs(change), decimals);
  return size.toDouble() == 0 ? size : (change < 0 ? u'−' : u'+') + size;
}

}  // namespace coppice
