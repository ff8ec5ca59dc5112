#include "window/FileDialogs.h"

#include <QFileDialog>

#include "window/Preferences.h"

namespace coppice {
namespace {

QFileDialog* makeDialog(QWidget* parent, const QString& title, const QString& filters, PathHandler chosen) {
  auto* dialog = new QFileDialog(parent, title, preferences::recall("folder", QDir::currentPath()).toString(), filters);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->resize(860, 540);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, [chosen = std::move(chosen)](const QString& path) {
    preferences::remember({{"folder", QFileInfo(path).absolutePath()}});
    chosen(pathOf(path));
  });
  return dialog;
}

}  // namespace

void askToOpen(QWidget* parent, const QString& title, const QString& filters, PathHandler chosen) {
  QFileDialog* dialog = makeDialog(parent, title, filters, std::move(chosen));
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->open();
}

void askToSave(QWidget* parent, const QString& title, const QString& filters, const QString& suggestedName,
               PathHandler chosen) {
  QFileDialog* dialog = makeDialog(parent, title, filters, std::move(chosen));
  const auto takeSuffix = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", 1, 1).section(')', 0, 0).trimmed());
  };
  takeSuffix(filters);
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, takeSuffix);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->selectFile(suggestedName);
  dialog->open();
}

}  // namespace coppice
