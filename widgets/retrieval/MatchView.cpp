#include "widgets/retrieval/MatchView.h"

#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>
#include <algorithm>

#include "widgets/retrieval/FigureTable.h"
#include "widgets/retrieval/FigureText.h"
#include "widgets/theme/ElidedLabel.h"
#include "widgets/theme/Theme.h"

namespace coppice {
namespace {

using Ink = FigureCell::Ink;

FigureRow rowOf(std::int32_t token, const ShownMatch& match, float largestLoss) {
  const float change = match.after - match.before;
  const Ink ink = match.isMarker ? Ink::Muted : Ink::Plain;
  const QString shown = changeText(change, 2);
  return {token,
          {{match.token, ink, static_cast<double>(token)},
           {match.matchBefore, ink},
           {match.matchAfter, ink},
           {shown, shown.front().isDigit() ? Ink::Muted : ink, change, std::max(0.0F, -change / largestLoss)}},
          match.token + "\nunpooled " + figureText(match.before, 3) + "   " + match.matchBefore + "\nat this cut " +
              figureText(match.after, 3) + "   " + match.matchAfter};
}

}  // namespace

MatchView::MatchView(QWidget* parent)
    : QWidget(parent),
      score_(new ElidedLabel("caption")),
      blame_(new QToolButton),
      table_(new FigureTable("matchRows",
                             {{tr("token")}, {tr("best match")}, {tr("at this cut")}, {tr("score"), "−0.00"}}, 1)) {
  score_->setObjectName("matchScore");
  score_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  blame_->setObjectName("blame");
  blame_->setFocusPolicy(Qt::TabFocus);
  blame_->setStyleSheet("QToolButton { padding: 2px 6px; min-height: 0; }");
  table_->setAccessibleName(tr("The query's tokens and their best matches"));
  setMinimumWidth(std::min(360, 22 * fontMetrics().height()));
  setMaximumWidth(460);

  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(6, 0, 2, 0);
  heading->setSpacing(8);
  heading->addWidget(plainLabel(tr("Matches"), "title"));
  heading->addWidget(score_, 1);
  heading->addWidget(blame_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(11, 3, 6, 2);
  column->setSpacing(0);
  column->addLayout(heading);
  column->addWidget(table_, 1);

  connect(table_, &FigureTable::rowChosen, this, &MatchView::tokenClicked);
  connect(table_, &FigureTable::rowHovered, this, [this](std::int32_t token) {
    emit tokenHovered(token == FigureTable::noId ? std::nullopt : std::optional(token));
  });
}

void MatchView::setMatches(const std::vector<ShownMatch>& matches, const QString& score) {
  // The largest drop in score fills its bar, unless it is under 0.1, so that small drops look small.
  float largestLoss = 0.1F;
  for (const ShownMatch& match : matches) largestLoss = std::max(largestLoss, match.before - match.after);
  std::vector<FigureRow> rows;
  for (std::int32_t token = 0; token < std::ssize(matches); ++token) {
    rows.push_back(rowOf(token, matches[token], largestLoss));
  }
  // Markers such as [MASK] mostly repeat the matches of the query's words, so they come last.
  std::ranges::stable_sort(
      rows, {}, [&](const FigureRow& row) { return std::pair(matches[row.id].isMarker, row.cells.back().key); });
  table_->setRows(std::move(rows));
  score_->setText(score);
}

void MatchView::setChosen(std::optional<std::int32_t> token) {
  table_->setChosen(token.value_or(FigureTable::noId));
}

void MatchView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().surface);
  painter.fillRect(width() - 1, 4, 1, height() - 12, theme().border);
}

}  // namespace coppice
