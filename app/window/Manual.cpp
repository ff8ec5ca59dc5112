#include "app/window/Manual.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDir>
#include <QListWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "widgets/theme/Theme.h"

namespace coppice {
namespace {

constexpr int pictureWidth = 820;

class Page : public QTextBrowser {
public:
  Page() {
    setAccessibleName(tr("Manual"));
    setOpenExternalLinks(true);
    setFrameShape(NoFrame);
    document()->setDocumentMargin(24);
    connect(this, &QTextBrowser::sourceChanged, this, &Page::restyle);
  }

  QVariant loadResource(int type, const QUrl& name) override {
    QVariant resource = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) return resource;
    QImage picture = QImage::fromData(resource.toByteArray());
    const int pixels = qRound(std::min(picture.width(), pictureWidth) * devicePixelRatio());
    picture = picture.scaledToWidth(pixels, Qt::SmoothTransformation);
    picture.setDevicePixelRatio(devicePixelRatio());
    return picture;
  }

private:
  /// Qt sets Markdown tightly, and takes no style sheet for it.
  void restyle() {
    QTextCursor edit(document());
    edit.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      QTextBlockFormat format = block.blockFormat();
      if (format.headingLevel() > 1) format.setTopMargin(22);
      if (format.headingLevel() > 0) format.setBottomMargin(8);
      if (format.hasProperty(QTextFormat::BlockCodeFence)) format.setBackground(theme().panel);
      QTextCursor(block).setBlockFormat(format);
    }
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
      auto* table = qobject_cast<QTextTable*>(frame);
      if (table == nullptr) continue;
      QTextTableFormat format = table->format();
      format.setBorder(1);
      format.setBorderCollapse(true);
      format.setBorderBrush(theme().border);
      format.setCellSpacing(0);
      format.setCellPadding(5);
      format.setTopMargin(8);
      format.setBottomMargin(8);
      table->setFormat(format);
    }
    edit.endEditBlock();
  }
};

QListWidget* makeContents() {
  auto* contents = new QListWidget;
  contents->setAccessibleName(QObject::tr("Pages"));
  contents->setFixedWidth(230);
  contents->setWordWrap(true);
  contents->setStyleSheet(
      "QListWidget { background: transparent; padding: 10px; } QListWidget::item { padding: 6px; }");
  for (const QFileInfo& file : QDir(":/docs").entryInfoList({"*.md"})) {
    QFile page(file.filePath());
    if (!page.open(QIODevice::ReadOnly)) continue;
    auto* item = new QListWidgetItem(QString::fromUtf8(page.readLine()).remove('#').trimmed());
    item->setData(Qt::UserRole, QUrl("qrc" + file.filePath()));
    contents->insertItem(file.baseName() == "tour" ? 0 : contents->count(), item);
  }
  return contents;
}

QDialog* makeManual(QWidget* parent) {
  auto* manual = new QDialog(parent);
  manual->setObjectName("manual");
  manual->setWindowTitle(QObject::tr("Coppice manual"));
  manual->setAttribute(Qt::WA_DeleteOnClose);
  manual->resize(pictureWidth + 310, 700);
  QListWidget* contents = makeContents();
  auto* page = new Page;
  auto* layout = new QHBoxLayout(manual);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(contents);
  layout->addWidget(page);

  QObject::connect(contents, &QListWidget::currentItemChanged, page, [page](const QListWidgetItem* item) {
    if (item != nullptr) page->setSource(item->data(Qt::UserRole).toUrl());
  });
  QObject::connect(page, &QTextBrowser::sourceChanged, contents, [contents](const QUrl& source) {
    for (int row = 0; row < contents->count(); ++row) {
      if (contents->item(row)->data(Qt::UserRole).toUrl().fileName() == source.fileName()) contents->setCurrentRow(row);
    }
  });
  contents->setCurrentRow(0);
  return manual;
}

}  // namespace

void showManual(QWidget* parent) {
  auto* manual = parent->findChild<QDialog*>("manual");
  if (manual == nullptr) manual = makeManual(parent);
  manual->show();
  manual->raise();
  manual->activateWindow();
}

}  // namespace coppice
