#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "coppice.h"
#include "pool/PoolSets.h"

/// What the entry points of coppice.h share: checking arguments, and reporting errors and warnings.
namespace coppice::api {

/// Runs an entry point's work and returns its status. No exception may cross into C.
int guarded(const std::function<void()>& work);

/// Adds lines to `coppice_last_warnings`. Call it on the caller's thread.
void warn(std::span<const std::string> warnings);

void requireRange(std::string_view name, std::int64_t value, std::int64_t least,
                  std::int64_t most = std::numeric_limits<std::int64_t>::max());
void requireArray(std::string_view name, const void* array, std::size_t alignment);

/// `noun` names a bad one in the message: "set 3: ...".
[[nodiscard]] std::vector<SetView> checkedSets(const coppice_set* sets, std::int64_t count,
                                               std::string_view noun = "set");

void copyGrown(std::string_view name, const void* given, void* known, std::size_t knownBytes);

/// Reads a struct that starts with its size. A program built against another release has fewer fields, which count as
/// 0, or more, which must be 0.
template <typename T>
[[nodiscard]] T grownStruct(std::string_view name, const T* given) {
  T known{};
  copyGrown(name, given, &known, sizeof(known));
  return known;
}

/// A call's options, checked.
struct Request {
  explicit Request(const coppice_options* given);

  /// Throws for the first set whose shape rules it out, or if the sets are not on the card that they should be on.
  void requireLinkable(std::span<const SetView> sets) const;
  /// Runs `work` on sets in host memory so that the caller can interrupt it, and keeps its choice of card.
  void runOnHost(const Workload& workload, const std::function<void(const Progress&)>& work) const;
  /// For sets on the card. It refers to this request.
  [[nodiscard]] CardCall cardCall() const;
  [[nodiscard]] void* allocate(std::size_t bytes) const;
  [[nodiscard]] bool isInterrupted() const;

  coppice_options options;
  PoolJob job;
  EngineOptions engine;
};

}  // namespace coppice::api
