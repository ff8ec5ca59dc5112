#pragma once

#include <string>
#include <string_view>

#include "core/Progress.h"

namespace coppice {

/// Spells out control characters but for newlines, so that a name from a file cannot steer the terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// Writes a line to standard error, clear of the progress bar.
void say(std::string_view line);
void warn(std::string_view sentence);

/// Draws the progress bar if standard error is a terminal.
void showProgress(double share);
void hideProgress();

[[nodiscard]] double secondsSinceStart();

/// Returns a token that Ctrl-C or a termination signal stops, and keeps files out of the place of closed standard
/// streams. Call it before any thread starts or any file is opened.
[[nodiscard]] std::stop_token stopOnSignal();

/// Ends the program by the signal that stopped it, so that a shell's loop stops too.
[[noreturn]] void dieOfSignal();

}  // namespace coppice
