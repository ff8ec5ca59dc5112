#include "widgets/theme/SpinFocus.h"

#include <QAbstractSpinBox>
#include <QKeyEvent>

namespace coppice {
namespace {

class KeyboardRelease : public QObject {
public:
  explicit KeyboardRelease(QAbstractSpinBox& box) : QObject(&box), box_(box) { box.installEventFilter(this); }

protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    // A click on the text goes to the box's line edit, and does not arrive here.
    // The window takes the focus. With no focus at all, Qt would hand it to the first field on the next activation.
    if (event->type() == QEvent::MouseButtonRelease || key == Qt::Key_Return || key == Qt::Key_Enter)
      box_.window()->setFocus();
    return false;
  }

private:
  QAbstractSpinBox& box_;
};

}  // namespace

void releaseKeyboardAfterUse(QAbstractSpinBox& box) {
  box.setFocusPolicy(Qt::StrongFocus);
  new KeyboardRelease(box);
}

}  // namespace coppice
