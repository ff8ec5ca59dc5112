#include "ward/Backend.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "compute/Parallel.h"
#include "ward/Inspect.h"

namespace coppice {
namespace {

LinkedSet resultOf(Findings findings, Clustering clustering, const SetView& set, const Recipe& recipe, bool labelled,
                   const Progress& progress) {
  const Linkage& tree = clustering.tree;
  if (findings.fault.empty() && !tree.merges.empty()) {
    addFindings(findings, inspectTree(tree, set, recipe, progress), tree.merges.back().height);
  }
  if (!findings.fault.empty()) return {.fault = std::move(findings.fault)};

  LinkedSet result{.tree = std::move(clustering.tree), .warnings = std::move(findings.warnings)};
  if (labelled) {
    const std::int32_t protectedRows = set.rows - result.tree.leaves;
    result.labels = rowLabels(std::move(clustering.labels), protectedRows);
    result.count = clustering.count + protectedRows;
  }
  return result;
}

}  // namespace

void addFindings(Findings& ofRows, Findings ofTree, double topHeight) {
  if (!std::isfinite(topHeight)) {
    ofRows = {"the rows lie so far apart that the heights overflow float64; scale them down"};
  } else if (!ofTree.fault.empty()) {
    ofRows = std::move(ofTree);
  } else {
    std::ranges::move(ofTree.warnings, std::back_inserter(ofRows.warnings));
  }
}

std::vector<LinkedSet> HostBackend::checkAndLink(std::span<const SetView> sets, const Recipe& recipe,
                                                 const std::optional<CutRule>& cut, const Progress& progress) {
  std::vector<Findings> findings(sets.size());
  forEach(std::ssize(sets), 1, [&](std::int64_t i) {
    progress.throwIfCancelled();
    findings[i] = inspect(sets[i], recipe, progress);
  });

  std::vector<Clustering> clusterings(sets.size());
  std::vector<SetView> sound;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const SetView leaves = sets[i].leaves(recipe);
    if (leaves.rows < 2) {
      clusterings[i] = {{leaves.rows}, std::vector<std::int32_t>(leaves.rows), leaves.rows};
    } else if (findings[i].fault.empty()) {
      sound.push_back(leaves);
      places.push_back(i);
    }
  }
  if (!sound.empty()) {
    std::vector<Clustering> linked = link(sound, recipe.metric, cut, progress);
    for (std::size_t i = 0; i < places.size(); ++i) clusterings[places[i]] = std::move(linked[i]);
  }

  std::vector<LinkedSet> results(sets.size());
  forEach(std::ssize(sets), 16, [&](std::int64_t i) {
    progress.throwIfCancelled();
    results[i] =
        resultOf(std::move(findings[i]), std::move(clusterings[i]), sets[i], recipe, cut.has_value(), progress);
  });
  return results;
}

}  // namespace coppice
