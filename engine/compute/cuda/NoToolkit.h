#pragma once

#include "core/Error.h"

namespace coppice {

[[noreturn]] inline void refuseWithoutToolkit() {
  throw Error("this build of Coppice was made without the CUDA Toolkit");
}

}  // namespace coppice
