#pragma once

#include "widgets/compare/SideTree.h"

namespace coppice {

/// Joins each leaf to itself across `gap`, in its cluster's colour: pale where both cuts give it the same cluster. The
/// leaves under `lit` stand out. Lines that would fall on the same pixels are drawn once.
void paintJoiningLines(QPainter& painter, const ShownComparison& shown, const Sided<SideTree>& trees, const QRectF& gap,
                       const Branch& lit);

}  // namespace coppice
