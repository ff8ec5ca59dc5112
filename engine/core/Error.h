#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace coppice {

/// A failure worded for the user: where, what, and what to do.
class Error : public std::runtime_error {
public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace coppice
