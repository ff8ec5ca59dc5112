#pragma once

#include "jobs/JobRunner.h"
#include "jobs/TokenIndex.h"

namespace coppice {

/// A set in which a search found something.
struct SetHit {
  SetIndex set = 0;
  /// Where the first match starts.
  std::int32_t row = 0;
  std::int32_t matches = 0;
  /// The first match, with the words around it.
  QString excerpt;
};

/// A token that is merged with what was searched for, and in how many sets.
struct Partner {
  QString label;
  std::int64_t sets = 0;
};

struct SearchResult {
  /// In the file's order.
  std::vector<SetHit> hits;
  /// The commonest first. There are none until the search is complete.
  std::vector<Partner> partners;
  bool isComplete = false;
};

struct SearchRequest {
  QString text;
  ForestPtr forest;
  CutRule rule;
};

/// The job that looks in every set for whole tokens that spell the text, in any letter case. `found` gets all hits so
/// far, on the window's thread: at the first hit, then a few times a second, and at the end.
[[nodiscard]] JobRunner::Work searchCorpus(std::shared_ptr<TokenIndex> index, SearchRequest request,
                                           std::function<void(const SearchResult&)> found);

}  // namespace coppice
