#pragma once

#include <QObject>

#include "pipeline/Export.h"
#include "widgets/theme/Picture.h"

class QMenu;

namespace coppice {

class MainWindow;

/// Everything that leaves the window: trees, labels, pooled vectors, pictures, the command and the Python line.
class Exporter : public QObject {
  Q_OBJECT

public:
  explicit Exporter(MainWindow& window);

  [[nodiscard]] QMenu* menu() const { return menu_; }
  /// The tree, or the comparison if that is on show, with its caption.
  [[nodiscard]] Picture treePicture() const;
  void askAndSaveTree();
  /// Saves another view with a caption. `what` names it in a word, such as "curve".
  void askAndSavePicture(const QString& what, const std::function<Picture()>& picture);
  /// Closes the window when the running export has succeeded. Until then the user may stay, or quit without it.
  void quitOnceWritten();

private:
  enum class Scope : std::uint8_t { Current, Selected, All };
  struct Kind {
    OutputFormat format;
    QString title;
    /// What follows the input's name in the suggested name.
    QString ending;
  };

  void addKind(const Kind& kind);
  /// Nothing while any set in the scope has yet to be linked.
  [[nodiscard]] std::vector<SetIndex> setsIn(Scope scope) const;
  void askAndExport(const Kind& kind, Scope scope);
  void askAndSave(const QString& what, const std::function<Picture()>& picture);
  /// The file, the set, the recipe and the cut.
  [[nodiscard]] QString caption() const;
  void copyCommand(bool pools);
  void copy(const QString& line);
  [[nodiscard]] QString inputName() const;

  MainWindow& window_;
  QMenu* menu_;
};

}  // namespace coppice
