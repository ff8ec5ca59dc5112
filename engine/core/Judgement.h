#pragma once

#include <cstdint>
#include <string>

namespace coppice {

/// How relevant a document is to a query, both given by name. A grade above 0 means relevant.
struct Judgement {
  std::string query;
  std::string document;
  std::int32_t grade = 0;

  bool operator==(const Judgement&) const = default;
};

}  // namespace coppice
