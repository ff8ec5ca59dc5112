#pragma once

namespace coppice {

class MainWindow;

/// Fills the menu bar, and makes the controllers that have items in it.
/// Every key of the window is the shortcut of an item in it.
void addMenus(MainWindow& window);

}  // namespace coppice
