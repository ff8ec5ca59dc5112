#pragma once

class QAbstractSpinBox;

namespace coppice {

/// Has a spin box give up the keyboard after a click on its arrows or a press of Enter. Digits are then the window's
/// keys again, and not a new value for the box.
void releaseKeyboardAfterUse(QAbstractSpinBox& box);

}  // namespace coppice
