#pragma once

#include <QFile>
#include <QString>
#include <filesystem>

namespace coppice {

[[nodiscard]] inline std::filesystem::path pathOf(const QString& text) {
  return QFile::encodeName(text).toStdString();
}

[[nodiscard]] inline QString textOf(const std::filesystem::path& path) {
  return QFile::decodeName(path.c_str());
}

}  // namespace coppice
