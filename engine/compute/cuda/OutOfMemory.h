#pragma once

#include "core/Error.h"

namespace coppice::cuda {

/// The card, or the host's pinned memory, could not hold a request. A smaller one may fit.
class OutOfMemory : public Error {
public:
  using Error::Error;
};

}  // namespace coppice::cuda
