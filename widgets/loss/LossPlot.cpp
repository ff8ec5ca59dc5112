#include "widgets/loss/LossPlot.h"

#include "widgets/theme/PlotStyle.h"
#include "widgets/theme/Wording.h"

namespace coppice {
namespace {

void markShares(QCPAxis* axis, const QFont& font) {
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const double share : {0.0, 0.5, 1.0}) ticker->addTick(share, percentText(share));
  axis->setTicker(ticker);
  axis->setRange(0, 1);
  dressAxis(axis, font, theme().border);
}

QCPGraph* addCurve(QCustomPlot& plot, const std::vector<QPointF>& curve, const QColor& colour) {
  QCPGraph* graph = plot.addGraph();
  for (const QPointF& point : curve) graph->addData(point.x(), point.y());
  graph->setPen(QPen(colour, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  return graph;
}

}  // namespace

LossPlot::LossPlot(QWidget* parent) : QWidget(parent) {
  setObjectName("lossPlot");
  setAccessibleName("Loss against the share of vectors kept");
  setToolTip(
      plainTip("Loss is the share of a tree's summed squared heights that lies below the cut.\n"
               "For the Euclidean metrics that is the share of variance lost.\n"
               "It is no retrieval score.\n\nClick or drag to move the cut."));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setCursor(Qt::PointingHandCursor);
  setMinimumSize(200, 120);
}

void LossPlot::setOwnCurve(const std::vector<QPointF>& curve) {
  own_ = curve;
  chart_ = {};
  update();
}

void LossPlot::setCorpusCurve(const std::vector<QPointF>& curve) {
  if (curve == corpus_) return;
  corpus_ = curve;
  chart_ = {};
  update();
}

void LossPlot::setMarks(const QPointF& own, const QPointF& corpus) {
  ownMark_ = own;
  corpusMark_ = corpus;
  update();
}

QRect LossPlot::area() const {
  const int line = fontMetrics().height();
  return rect().adjusted(3 * line + 4, line / 2 + 2, -3 * line / 2 - 3, -2 * line - 10);
}

QPointF LossPlot::pointOf(const QPointF& value) const {
  return area().bottomLeft() + QPointF(value.x() * area().width(), -value.y() * area().height());
}

void LossPlot::drawChart() {
  QCustomPlot plot;
  plot.setBackground(theme().panel);
  plot.axisRect()->setAutoMargins(QCP::msNone);
  plot.axisRect()->setMargins(
      {area().left(), area().top(), rect().right() - area().right(), rect().bottom() - area().bottom()});
  markShares(plot.xAxis, font());
  markShares(plot.yAxis, font());
  plot.xAxis->grid()->setVisible(false);
  plot.xAxis->setTickLabelPadding(5);
  plot.xAxis->setLabel("loss against vectors kept");
  addCurve(plot, corpus_, theme().contrast);
  QColor wash = theme().accent;
  wash.setAlphaF(0.08F);
  addCurve(plot, own_, theme().accent)->setBrush(wash);

  chart_ = QPixmap(size() * devicePixelRatio());
  chart_.setDevicePixelRatio(devicePixelRatio());
  QCPPainter painter(&chart_);
  painter.fillRect(rect(), theme().panel);
  plot.toPainter(&painter, width(), height());
}

void LossPlot::paintEvent(QPaintEvent* /*event*/) {
  if (chart_.size() != size() * devicePixelRatio()) drawChart();
  QPainter painter(this);
  painter.drawPixmap(0, 0, chart_);
  if (ownMark_.x() >= 0) {
    const int x = qRound(pointOf(ownMark_).x());
    for (int y = area().top(); y < area().bottom() - 3; y += 7) painter.fillRect(x, y, 1, 4, theme().accent);
  }
  paintLegend(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().panel, 1.5));
  for (const auto& [mark, colour] : {std::pair(corpusMark_, theme().contrast), std::pair(ownMark_, theme().accent)}) {
    painter.setBrush(colour);
    if (mark.x() >= 0) painter.drawEllipse(pointOf(mark) + QPointF(0.5, 0), 5.5, 5.5);
  }
}

void LossPlot::paintLegend(QPainter& painter) const {
  painter.setFont(smallFont(font()));
  const QFontMetrics metrics = painter.fontMetrics();
  const int width = metrics.horizontalAdvance("this set  <0.1%") + 20;
  QRect line(area().right() - width, area().top() + 5, width, metrics.height() + 3);
  const auto entry = [&](const QString& name, const QPointF& mark, const QColor& colour) {
    if (mark.x() < 0) return;
    painter.fillRect(line.adjusted(-3, 0, 3, 0), theme().panel);
    painter.fillRect(line.left(), line.center().y(), 12, 2, colour);
    painter.setPen(theme().muted);
    painter.drawText(line.adjusted(18, 0, 0, 0), Qt::AlignVCenter, name);
    painter.setPen(theme().text);
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, percentText(mark.y()));
    line.translate(0, line.height());
  };
  entry("this set", ownMark_, theme().accent);
  entry("all sets", corpusMark_, theme().contrast);
}

void LossPlot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange || event->type() == QEvent::FontChange) chart_ = {};
}

void LossPlot::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
}

void LossPlot::mouseMoveEvent(QMouseEvent* event) {
  if (!event->buttons().testFlag(Qt::LeftButton)) return;
  emit shareRequested(std::clamp((event->position().x() - area().left()) / area().width(), 0.0, 1.0));
}

}  // namespace coppice
