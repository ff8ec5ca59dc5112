#include "widgets/pages/CentredPage.h"

#include <QBoxLayout>

namespace coppice {

CentredPage::CentredPage(QWidget* parent) : QScrollArea(parent), column_(new QVBoxLayout) {
  auto* middle = new QWidget;
  middle->setFixedWidth(620);
  middle->setLayout(column_);
  column_->setSpacing(10);

  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  layout->addStretch(2);
  layout->addWidget(middle, 0, Qt::AlignHCenter);
  layout->addStretch(3);
  setWidget(page);
  setWidgetResizable(true);
  setFrameShape(NoFrame);
}

}  // namespace coppice
