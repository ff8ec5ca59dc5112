#pragma once

#include "widgets/retrieval/QualityPlot.h"

class QPushButton;
class QToolButton;

namespace coppice {

class ElidedLabel;

/// The quality curve with the figures of the present cut under it. Its children are named "qualityFigure",
/// "qualityRemark", "qualitySize" and "scoreNow", and the button that keeps a share of the quality is its "aside".
class QualityView : public QWidget {
  Q_OBJECT

public:
  explicit QualityView(QWidget* parent = nullptr);

  [[nodiscard]] QualityPlot& plot() const { return *plot_; }
  [[nodiscard]] QToolButton& keepButton() const { return *keep_; }
  /// `offersScoring` puts a button in the figure's place.
  void setFigure(const QString& figure, const QString& remark, bool offersScoring);
  void setSize(const QString& size);

  [[nodiscard]] QSize sizeHint() const override { return {310, 320}; }

signals:
  void scoringRequested();

private:
  QualityPlot* plot_;
  QToolButton* keep_;
  QPushButton* score_;
  ElidedLabel* figure_;
  ElidedLabel* remark_;
  ElidedLabel* size_;
};

}  // namespace coppice
