#pragma once

#include <QObject>
#include <vector>

#include "state/Choices.h"

namespace coppice {

class Explorer;

/// Undo and Redo for the choices of the open file. All that one gesture changes, such as a drag of the slider or a key
/// held down, is one step.
class History : public QObject {
  Q_OBJECT

public:
  History(Explorer& explorer, QObject* parent);

  [[nodiscard]] bool canUndo() const { return present_ > 0; }
  [[nodiscard]] bool canRedo() const { return present_ + 1 < std::ssize(steps_); }
  void undo();
  void redo();

signals:
  void changed();

protected:
  /// Watches the whole application for the start of a gesture.
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void record();
  void goTo(std::ptrdiff_t step);

  Explorer& explorer_;
  std::vector<Choices> steps_;
  std::ptrdiff_t present_ = 0;
  /// The present step was made by the gesture that is still going on.
  bool stepIsOpen_ = false;
  bool lastWasWheel_ = false;
  bool isRestoring_ = false;
};

}  // namespace coppice
