#pragma once

#include <QStringList>

#include "widgets/theme/Theme.h"

/// What the window remembers from one run to the next.
namespace coppice::preferences {

/// The newest first.
[[nodiscard]] QStringList recentFiles();
void addRecentFile(const QString& path);
void clearRecentFiles();

/// Until the user has chosen, light or dark as the desktop is.
[[nodiscard]] Theme::Mode themeMode();
void setThemeMode(Theme::Mode mode);

}  // namespace coppice::preferences
