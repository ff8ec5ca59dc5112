#include "app/window/Preferences.h"

#include <QGuiApplication>
#include <QPalette>
#include <QSettings>

namespace coppice::preferences {

QStringList recentFiles() {
  return QSettings().value("recentFiles").toStringList();
}

void addRecentFile(const QString& path) {
  QStringList paths = recentFiles();
  paths.removeAll(path);
  paths.prepend(path);
  QSettings().setValue("recentFiles", paths.mid(0, 9));
}

void clearRecentFiles() {
  QSettings().remove("recentFiles");
}

Theme::Mode themeMode() {
  const bool desktopIsDark = QGuiApplication::palette().window().color().lightness() < 128;
  const QString name = QSettings().value("theme", desktopIsDark ? "dark" : "light").toString();
  return name == "dark" ? Theme::Mode::Dark : Theme::Mode::Light;
}

void setThemeMode(Theme::Mode mode) {
  QSettings().setValue("theme", mode == Theme::Mode::Dark ? "dark" : "light");
}

}  // namespace coppice::preferences
