#include "window/PictureSaver.h"

#include <QFileInfo>
#include <QMenu>
#include <QSaveFile>

#include "widgets/pages/Notice.h"
#include "widgets/theme/Wording.h"
#include "widgets/tree/TreeView.h"
#include "window/FileDialogs.h"
#include "window/MainWindow.h"
#include "window/Panels.h"
#include "window/SettingsText.h"

namespace coppice {

QString PictureSaver::caption() const {
  const Explorer& explorer = window_.explorer();
  const Settings& settings = explorer.settings();
  const QString set = QString::fromStdString(explorer.source()->name(explorer.currentSet()));
  return QStringList{oneLine(textOf(explorer.source()->origin().path.filename()), 120),
                     tr("set %1").arg(oneLine(set, 120)), wordsFor(settings.recipe), wordsFor(settings.cut)}
      .join(" · ");
}

Picture PictureSaver::treePicture() const {
  const Panels& panels = window_.panels();
  return panels.centre().picture().captioned(caption() + " · " + nameOf(panels.tree().heights()).toLower());
}

void PictureSaver::askAndSaveTree() {
  askAndSave(tr("tree"), [this] { return treePicture(); });
}

void PictureSaver::addAction(QMenu& menu, const QString& what, const std::function<Picture()>& picture) {
  const auto captioned = [this, picture] {
    const QString pooling = tr("pooled as %1").arg(wordsFor(window_.explorer().settings().pooling));
    return picture().captioned(caption() + " · " + pooling);
  };
  QAction* action =
      menu.addAction(tr("Save the %1 as a picture…").arg(what), &window_, [=, this] { askAndSave(what, captioned); });
  action->setEnabled(false);
  QObject::connect(&window_.explorer(), &Explorer::fileChanged, action, [action] { action->setEnabled(true); });
}

void PictureSaver::askAndSave(const QString& what, const std::function<Picture()>& picture) {
  const QString filters = tr("PNG picture (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)");
  const QString suggested = window_.inputName() + '-' + what + ".png";
  askToSave(&window_, tr("Save the %1").arg(what), filters, suggested, [=, this](const std::filesystem::path& path) {
    QSaveFile file(textOf(path));
    const QString format = QFileInfo(file.fileName()).suffix().toLower();
    const bool isKnown = QStringList{"png", "svg", "pdf"}.contains(format);
    if (isKnown && file.open(QIODevice::WriteOnly) && picture().write(file, format) && file.commit()) {
      window_.notice().say(Notice::Tone::Done, tr("Wrote the %1 to %2").arg(what, file.fileName()));
      return;
    }
    const QString cause = isKnown ? file.errorString() : tr("a picture's name ends in .png, .svg or .pdf");
    window_.notice().say(Notice::Tone::Failure, tr("%1 was not written: %2").arg(file.fileName(), cause));
  });
}

}  // namespace coppice
