#pragma once

#include "io/Source.h"
#include "pool/Pooling.h"
#include "tree/Cut.h"
#include "tree/corpus/Budget.h"
#include "ward/Linker.h"

namespace coppice {

/// What the user has chosen, in the window or by the options that both programs share.
struct Settings {
  InputOptions input;
  /// Leaves bad sets out with a warning. Otherwise the first is an error.
  bool skipBad = false;
  Recipe recipe;
  CutRule cut;
  EngineOptions engine;
  Pooling pooling;
  /// Takes the place of `cut`, once every tree is there to find its height.
  std::optional<Budget> budget;
};

}  // namespace coppice
