#pragma once

namespace coppice {

class MainWindow;

/// Fills the menu bar. Every key of the window is the shortcut of an item in it.
void addMenus(MainWindow& window);

}  // namespace coppice
