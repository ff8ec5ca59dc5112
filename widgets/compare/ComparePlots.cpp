#include "widgets/compare/ComparePlots.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "widgets/theme/PlotStyle.h"
#include "widgets/theme/Wording.h"
#include "widgets/tree/HeightScale.h"

namespace coppice {
namespace {

/// Makes an axis run from 0 to 1, with `labels` at their shares of it.
void labelShares(QCPAxis* axis, const QFont& font, const QMap<double, QString>& labels) {
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  ticker->setTicks(labels);
  axis->setTicker(ticker);
  axis->setRange(0, 1);
  dressAxis(axis, font, theme().border);
}

}  // namespace

ComparePlot::ComparePlot(const char* name, const QString& description) {
  setObjectName(name);
  setAccessibleName(description.section('\n', 0, 0));
  setToolTip(plainTip(description));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(200, 110);
}

void ComparePlot::setComparison(ShownComparisonPtr shown) {
  shown_ = std::move(shown);
  chart_ = {};
  update();
}

void ComparePlot::setClusters(std::int32_t clusters) {
  clusters_ = clusters;
  update();
}

QRect ComparePlot::area() const {
  const int line = fontMetrics().height();
  return rect().adjusted(3 * line + 4, line / 2 + 2, -3 * line / 2, -2 * line - 8);
}

QPointF ComparePlot::pixelOf(const QPointF& shares) const {
  return area().bottomLeft() + QPointF(shares.x() * area().width(), -shares.y() * area().height());
}

void ComparePlot::drawChart() {
  chart_ = QPixmap(size() * devicePixelRatio());
  chart_.setDevicePixelRatio(devicePixelRatio());
  chart_.fill(theme().panel);
  if (!shown_) return;
  QCustomPlot plot;
  plot.setBackground(theme().panel);
  plot.axisRect()->setAutoMargins(QCP::msNone);
  plot.axisRect()->setMargins(
      {area().left(), area().top(), rect().right() - area().right(), rect().bottom() - area().bottom()});
  fill(plot);
  QCPPainter painter(&chart_);
  plot.toPainter(&painter, width(), height());
}

void ComparePlot::paintEvent(QPaintEvent* /*event*/) {
  if (chart_.size() != size() * devicePixelRatio()) drawChart();
  QPainter painter(this);
  painter.drawPixmap(0, 0, chart_);
  if (!shown_) return;
  const QPointF mark = pointOf(std::clamp(clusters_, 1, shown_->leaves()));
  for (int y = area().top(); y < area().bottom() - 3; y += 7)
    painter.fillRect(qRound(mark.x()), y, 1, 4, theme().accent);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().panel, 1.5));
  painter.setBrush(theme().accent);
  painter.drawEllipse(mark + QPointF(0.5, 0), 5.5, 5.5);
}

void ComparePlot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange || event->type() == QEvent::FontChange) chart_ = {};
}

AgreementPlot::AgreementPlot()
    : ComparePlot(
          "agreementPlot",
          "The adjusted Rand index of the two cuts, at each number of clusters\n"
          "1 means the same clusters, and 0 no more agreement than by chance.\n\nClick or drag to move the cut.") {
  setCursor(Qt::PointingHandCursor);
}

QPointF AgreementPlot::sharesOf(std::int32_t clusters) const {
  return {std::log(clusters) / std::log(shown()->leaves()), std::max(shown()->agreementAt(clusters), 0.0)};
}

void AgreementPlot::fill(QCustomPlot& plot) const {
  const std::int32_t leaves = shown()->leaves();
  QMap<double, QString> counts{{1.0, countText(leaves)}};
  for (std::int32_t count = 1; sharesOf(count).x() < 0.8; count *= 10) counts[sharesOf(count).x()] = countText(count);
  labelShares(plot.xAxis, font(), counts);
  labelShares(plot.yAxis, font(), {{0, "0"}, {0.5, "0.5"}, {1, "1"}});
  plot.xAxis->grid()->setVisible(false);
  plot.xAxis->setLabel("adjusted Rand index against clusters");
  // The curve of two equal trees runs along the top edge, and must not be clipped to half its width.
  const double spare = 2.0 / area().height();
  plot.axisRect()->setMargins(plot.axisRect()->margins() - QMargins(0, 2, 0, 0));
  plot.yAxis->setRange(0, 1 + spare);

  QCPGraph* curve = plot.addGraph();
  for (std::int32_t count = 1; count <= leaves; ++count) curve->addData(sharesOf(count).x(), sharesOf(count).y());
  QColor wash = theme().accent;
  wash.setAlphaF(0.08F);
  curve->setBrush(wash);
  curve->setPen(QPen(theme().accent, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

void AgreementPlot::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
}

void AgreementPlot::mouseMoveEvent(QMouseEvent* event) {
  if (!shown() || !event->buttons().testFlag(Qt::LeftButton)) return;
  const double share = std::clamp((event->position().x() - area().left()) / area().width(), 0.0, 1.0);
  emit clustersRequested(qRound(std::pow(shown()->leaves(), share)));
}

HeightsPlot::HeightsPlot()
    : ComparePlot("heightsPlot",
                  "Their merge heights against Coppice's, both sorted\n"
                  "Equal heights lie on the grey line. Orange merges make a branch that only their tree has.") {}

double HeightsPlot::topOf(Side side) const {
  const double root = shown()->set(side)->tree().merges.back().height;
  return root > 0 ? 1.04 * root : 1;
}

QPointF HeightsPlot::sharesOf(std::int32_t clusters) const {
  const auto shareOn = [&](Side side) {
    const Linkage& tree = shown()->set(side)->tree();
    return tree.heightOf(tree.nodes() - clusters) / topOf(side);
  };
  return {shareOn(Side::Ours), shareOn(Side::Theirs)};
}

void HeightsPlot::fill(QCustomPlot& plot) const {
  for (const Side side : bothSides) {
    QMap<double, QString> ticks;
    for (const double height : HeightScale(shown()->set(side)->tree(), HeightScale::Kind::Linear).ticks(0.24)) {
      ticks[height / topOf(side)] = QString::number(height, 'g', 3);
    }
    labelShares(side == Side::Ours ? plot.xAxis : plot.yAxis, font(), ticks);
  }
  plot.xAxis->grid()->setVisible(false);
  plot.xAxis->setLabel("their heights against Coppice's");
  QCPGraph* equal = plot.addGraph();
  equal->setData({0, 1}, {0, topOf(Side::Ours) / topOf(Side::Theirs)});
  equal->setPen(QPen(theme().trunk, 1));

  for (const bool shared : {true, false}) {
    QCPGraph* dots = plot.addGraph();
    dots->setLineStyle(QCPGraph::lsNone);
    const QColor colour = shared ? theme().accent : theme().contrast;
    dots->setScatterStyle({QCPScatterStyle::ssDisc, colour, 4});
    QPoint last(-1, -1);
    for (std::int32_t clusters = shown()->leaves() - 1; clusters >= 1; --clusters) {
      const NodeId node = shown()->set(Side::Theirs)->tree().nodes() - clusters;
      if ((shown()->twinOf({Side::Theirs, node}) != noNode) != shared) continue;
      const QPoint pixel = pointOf(clusters).toPoint();
      if (std::exchange(last, pixel) != pixel) dots->addData(sharesOf(clusters).x(), sharesOf(clusters).y());
    }
  }
}

}  // namespace coppice
