#include "cli/Command.h"

#include "cli/Console.h"

namespace coppice {

void sayHowItWasRead(const Source& source) {
  say(fmt::format("{}: {}", source.path().string(), source.reading()));
  for (const InputWarning& warning : source.warnings()) warn(warning.text);
}

std::string endOfClosingLine(const EngineStatus& engine, std::int64_t setsLeftOut) {
  std::string text = engine.reason.empty() ? "" : fmt::format(" ({})", engine.reason);
  if (setsLeftOut > 0) text += fmt::format("; {} left out", countOf(setsLeftOut, "bad set"));
  return text + '.';
}

std::string sizeOf(std::int64_t bytes) {
  if (bytes < 1000) return countOf(bytes, "byte");
  constexpr std::array units{"kB", "MB", "GB", "TB"};
  double size = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; size >= 999.5 && unit + 1 < units.size(); ++unit) size /= 1000;
  return fmt::format("{:.3g} {}", size, units.at(unit));
}

}  // namespace coppice
