#pragma once

#include <QString>

#include "widgets/theme/Theme.h"

namespace coppice {

[[nodiscard]] QString styleSheetOf(const Theme& colours);

}  // namespace coppice
