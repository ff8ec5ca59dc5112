#pragma once

// This header is slow to compile: include it only in the source files that draw with QCustomPlot.
#include <qcustomplot.h>

#include "widgets/theme/Theme.h"

namespace coppice {

/// An axis of muted labels and grid lines, without a base line or tick marks.
inline void dressAxis(QCPAxis* axis, const QFont& font, const QColor& grid) {
  axis->setBasePen(Qt::NoPen);
  axis->setTickPen(Qt::NoPen);
  axis->setSubTicks(false);
  axis->setTickLabelFont(smallFont(font));
  axis->setTickLabelColor(theme().muted);
  axis->setLabelFont(smallFont(font));
  axis->setLabelColor(theme().muted);
  axis->setLabelPadding(3);
  axis->grid()->setPen(QPen(grid, 0));
  axis->grid()->setZeroLinePen(Qt::NoPen);
}

}  // namespace coppice
