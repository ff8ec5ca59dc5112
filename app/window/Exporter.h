#pragma once

#include <QObject>

#include "pipeline/Export.h"

class QAction;
class QMenu;

namespace coppice {

class MainWindow;

/// Everything that leaves the window: trees, labels, pooled vectors, the picture and the command line.
class Exporter : public QObject {
  Q_OBJECT

public:
  explicit Exporter(MainWindow& window);

  [[nodiscard]] QMenu* menu() const { return menu_; }
  /// Saves the tree, or the comparison if that is on show.
  void askAndSavePicture();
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

  QMenu* addKind(const Kind& kind);
  /// Nothing while any set in the scope has yet to be linked.
  [[nodiscard]] std::vector<SetIndex> setsIn(Scope scope) const;
  void askAndExport(const Kind& kind, Scope scope);
  void copyCommand(const QString& command, const QString& ending);
  [[nodiscard]] QString inputName() const;

  MainWindow& window_;
  QMenu* menu_;
  QAction* normalize_ = nullptr;
};

}  // namespace coppice
