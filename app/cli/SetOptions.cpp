#include "cli/SetOptions.h"

#include <CLI/CLI.hpp>

namespace coppice {

void addSetOptions(CLI::App& command, SetChoice& choice, const std::string& purpose) {
  CLI::Option* number = command.add_option("--set", choice.number, purpose + ", counted from 0");
  number->transform(atLeast(0))->type_name("I");
  const auto setName = [&choice](const std::string& name) { choice.name = name; };
  command.add_option_function<std::string>("--set-name", setName, purpose + ", by its name")
      ->type_name("NAME")
      ->excludes(number);
}

}  // namespace coppice
