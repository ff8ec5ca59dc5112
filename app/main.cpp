#include <CLI/CLI.hpp>
#include <QApplication>
#include <QSaveFile>
#include <QScreen>
#include <QTimer>
#include <iostream>

#include "cli/Options.h"
#include "io/OutputFile.h"
#include "window/CompareController.h"
#include "window/FileDialogs.h"
#include "window/MainWindow.h"
#include "window/Preferences.h"

namespace coppice {
namespace {

constexpr int failure = 2;

struct Arguments {
  Settings settings;
  std::filesystem::path file;
  bool sample = false;
  SetIndex set = 0;
  std::filesystem::path trees;
  std::filesystem::path screenshot;
};

void declare(CLI::App& program, Arguments& arguments) {
  program.set_version_flag("--version", "coppice " COPPICE_VERSION);
  CLI::Option* file = program.add_option("FILE", arguments.file, "Embeddings (HDF5 or .npy), or a result file");
  program.add_flag("--sample", arguments.sample, "Open the built-in sample")->excludes(file);
  program.add_option("--set", arguments.set, "The set to show first, from 0")->type_name("I")->transform(atLeast(0));
  program.add_option("--compare", arguments.trees, "Show these trees beside Coppice's")->type_name("TREES");
  program.add_option("--screenshot", arguments.screenshot, "Wait for the trees, save the window and exit")
      ->type_name("OUT.png");
  addInputOptions(program, arguments.settings);
  addTreeOptions(program, arguments.settings);
  addCutOptions(program, arguments.settings);
  addEngineOptions(program, arguments.settings);
}

void savePicture(QWidget& window, const Arguments& arguments) {
  if (!arguments.file.empty()) refuseToOverwrite(arguments.file, arguments.screenshot);
  if (!arguments.trees.empty()) refuseToOverwrite(arguments.trees, arguments.screenshot);
  QSaveFile file(textOf(arguments.screenshot));
  if (!file.open(QIODevice::WriteOnly) || !window.grab().save(&file, "png") || !file.commit()) {
    throw Error("{} was not written: {}", arguments.screenshot.string(), file.errorString().toStdString());
  }
}

/// With nobody to read the window, whatever it would say of a failure ends the program.
int takeScreenshot(MainWindow& window, const Arguments& arguments) {
  Explorer& explorer = window.explorer();
  std::string fault;
  QEventLoop loop;
  QObject::connect(&explorer, &Explorer::failed, &loop, [&](const QString& message) { fault = message.toStdString(); });
  QObject::connect(&explorer, &Explorer::readingsOffered, &loop, [&](const auto& request, const auto& candidates) {
    fault = AmbiguousInput(request.path, candidates).what();
  });
  QTimer poll;
  poll.callOnTimeout([&] {
    if (explorer.isSettled() || !fault.empty()) loop.quit();
  });
  poll.start(50);
  loop.exec();
  if (!fault.empty()) throw Error("{}", fault);
  QApplication::processEvents();
  savePicture(window, arguments);
  return 0;
}

int showWindow(char* programName, const Arguments& arguments) {
  const bool hasDisplay = !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
  if (!hasDisplay && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    if (arguments.screenshot.empty()) throw Error("there is no display. Use --screenshot OUT.png, or coppice-cli.");
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }
  int count = 1;
  const QApplication application(count, &programName);
  QApplication::setOrganizationName("coppice");
  QApplication::setApplicationName("coppice");
  QApplication::setApplicationVersion(COPPICE_VERSION);
  QApplication::setDesktopFileName("coppice");
  applyTheme(preferences::themeMode());

  MainWindow window(arguments.settings);
  if (!arguments.screenshot.empty()) window.resize(MainWindow::usualSize);
  if (!arguments.trees.empty()) window.findChild<CompareController*>()->loadWithNextFile(arguments.trees);
  if (arguments.sample || !arguments.file.empty()) {
    window.explorer().open({arguments.file, arguments.settings.input, arguments.set});
  }
  // A window as high as the screen leaves no room for its title bar, which would push the status bar out of sight.
  if (arguments.screenshot.empty() && window.height() >= window.screen()->availableSize().height()) {
    window.setWindowState(window.windowState() | Qt::WindowMaximized);
  }
  window.show();
  return arguments.screenshot.empty() ? QApplication::exec() : takeScreenshot(window, arguments);
}

int run(int count, char** words) {
  Arguments arguments;
  CLI::App program("Explore the Ward trees of token embeddings.", "coppice");
  declare(program, arguments);
  try {
    program.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : failure;
  }
  if (!arguments.trees.empty() && !arguments.sample && arguments.file.empty()) {
    throw Error("--compare needs FILE or --sample.");
  }
  return showWindow(words[0], arguments);
}

}  // namespace
}  // namespace coppice

int main(int count, char** words) {
  try {
    return coppice::run(count, words);
  } catch (const std::exception& error) {
    std::cerr << "coppice: " << error.what() << '\n';
    return coppice::failure;
  }
}
