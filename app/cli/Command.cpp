#include "cli/Command.h"

#include "cli/Console.h"

namespace coppice {

void sayHowItWasRead(const Source& source) {
  say(fmt::format("{}: {}", source.path().string(), source.reading()));
  for (const InputWarning& warning : source.warnings()) warn(warning.text);
}

}  // namespace coppice
