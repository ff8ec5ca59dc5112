#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/SetIndex.h"
#include "tree/Loss.h"

namespace coppice {

/// What linking made of one set.
struct SetResult {
  SetIndex set = 0;
  std::int64_t rows = 0;
  Linkage tree;
  /// Why there is no tree; empty for a good set.
  std::string fault;
  std::vector<std::string> warnings;
  LossCurve loss = LossCurve(tree);

  [[nodiscard]] bool isGood() const { return fault.empty(); }
};

struct LossPoint {
  double shareKept = 0;
  double loss = 0;
};

/// The trees of a file so far. It never changes, so any thread may read it; copies share their trees.
class Forest {
public:
  explicit Forest(SetIndex sets = 0) : results_(sets) {}

  /// This forest and some more sets, none of which it has yet.
  [[nodiscard]] std::shared_ptr<const Forest> with(std::vector<SetResult> batch) const;

  /// Null until the set has been linked.
  [[nodiscard]] const SetResult* operator[](SetIndex set) const { return results_[set]; }
  [[nodiscard]] SetIndex size() const { return std::ssize(results_); }
  [[nodiscard]] SetIndex finished() const { return finished_; }
  [[nodiscard]] SetIndex bad() const { return bad_; }
  [[nodiscard]] bool isComplete() const { return finished_ == size(); }
  [[nodiscard]] std::vector<SetIndex> unfinished() const;

  /// The mean loss, by rising share of vectors kept, as one pool factor is applied to every good set.
  [[nodiscard]] std::vector<LossPoint> lossCurve() const;

private:
  struct CurvePoint {
    std::int64_t kept = 0;
    double loss = 0;
  };
  void addToCurve(const SetResult& result);

  std::vector<const SetResult*> results_;
  std::vector<std::shared_ptr<const std::vector<SetResult>>> batches_;
  SetIndex finished_ = 0;
  SetIndex bad_ = 0;
  std::array<CurvePoint, 65> curveSums_{};
};

using ForestPtr = std::shared_ptr<const Forest>;

}  // namespace coppice
