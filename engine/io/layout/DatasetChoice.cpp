#include "io/layout/DatasetChoice.h"

#include <algorithm>
#include <map>

#include "io/Source.h"

namespace coppice {
namespace {

using Members = std::vector<const DatasetInfo*>;

bool isInside(std::string_view path, std::string_view group) {
  return path.size() > group.size() && path.starts_with(group) && path[group.size()] == '/';
}

std::string siblingsPattern(const DatasetInfo& dataset) {
  return fmt::format("{}/*", dataset.group());
}

std::string cousinsPattern(const DatasetInfo& dataset) {
  const std::string_view group = dataset.group();
  return group.empty() ? "" : fmt::format("{}/*/{}", group.substr(0, group.rfind('/')), dataset.name());
}

bool matches(const DatasetInfo& dataset, std::string_view selector) {
  if (const std::size_t at = selector.rfind('@'); at != std::string_view::npos) {
    if (dataset.shape.empty() || selector.substr(at + 1) == std::to_string(dataset.shape.back())) {
      selector = selector.substr(0, at);
    }
  }
  if (selector.ends_with("/**")) return isInside(dataset.path, selector.substr(0, selector.size() - 3));
  return selector == siblingsPattern(dataset) || selector == cousinsPattern(dataset);
}

template <typename Test>
Members those(const Members& members, const Test& test) {
  Members chosen;
  std::ranges::copy_if(members, std::back_inserter(chosen), [&](const DatasetInfo* member) { return test(*member); });
  return chosen;
}

bool haveOneWidth(const Members& members) {
  return std::ranges::all_of(members, [&](auto* member) { return member->shape.back() == members[0]->shape.back(); });
}

/// Whether the array holds many sets by itself, and so is no member of a family.
bool holdsManySets(const Catalogue& catalogue, const DatasetInfo& array) {
  const auto has = [&](Role role) {
    const DatasetInfo* list = catalogue.companion(array.group(), role);
    return list != nullptr && list->shape.size() == 1 && list->shape[0] > (role == Role::Offsets ? 2 : 1);
  };
  return array.shape.size() == 3 || (array.shape.size() == 2 && (has(Role::Offsets) || has(Role::Lengths)));
}

/// Datasets of one width that share a group, or a name in neighbouring groups.
std::vector<DatasetChoice> familiesAmong(const Catalogue& catalogue, const Members& arrays) {
  std::map<std::string, std::map<std::int64_t, Members>> byPattern;
  for (const DatasetInfo* array : arrays) {
    if (array->shape.size() == 3) continue;
    byPattern[siblingsPattern(*array)][array->shape.back()].push_back(array);
    if (!array->group().empty() && !holdsManySets(catalogue, *array)) {
      byPattern[cousinsPattern(*array)][array->shape.back()].push_back(array);
    }
  }
  std::vector<DatasetChoice> families;
  for (auto& [pattern, byWidth] : byPattern) {
    for (auto& [width, members] : byWidth) {
      if (members.size() < 2) continue;
      families.push_back(
          {byWidth.size() > 1 ? fmt::format("{}@{}", pattern, width) : pattern, std::move(members), true});
    }
  }
  std::ranges::stable_sort(families, std::greater(), [](const DatasetChoice& family) { return family.members.size(); });
  return families;
}

/// Every way to read the arrays, the likeliest first.
std::vector<DatasetChoice> readingsOf(const Catalogue& catalogue, const Members& arrays) {
  std::vector<DatasetChoice> readings = familiesAmong(catalogue, arrays);
  const auto standsAlone = [&](const DatasetInfo* array) { return holdsManySets(catalogue, *array); };
  if (arrays.size() > 1 && haveOneWidth(arrays) && std::ranges::none_of(arrays, standsAlone)) {
    if (!readings.empty() && readings[0].members.size() == arrays.size()) return {readings[0]};
    DatasetChoice everything{fmt::format("{}/**", commonGroup(arrays)), arrays, true};
    if (readings.empty()) return {everything};
    readings.insert(readings.begin(), std::move(everything));
    return readings;
  }
  // A member of a large family is no candidate by itself, but each of a pair, such as queries and documents, is.
  std::vector<const DatasetInfo*> taken;
  for (const DatasetChoice& family : readings) {
    if (family.members.size() > 2) std::ranges::copy(family.members, std::back_inserter(taken));
  }
  std::ranges::sort(taken);
  for (const DatasetInfo* array : arrays) {
    const bool isCandidate = standsAlone(array) || !std::ranges::binary_search(taken, array);
    if (array->shape.size() > 1 && isCandidate) readings.push_back({array->path, {array}});
  }
  return readings;
}

std::string inventoryOf(const Catalogue& catalogue) {
  constexpr std::size_t most = 12;
  const auto datasets = catalogue.datasets();
  std::string list = datasets.empty() ? " It holds no datasets." : " It holds:";
  for (const DatasetInfo& dataset : datasets.first(std::min(most, datasets.size()))) {
    const std::string what = fmt::format("{} {}", textOf(dataset.shape), dataset.type.name());
    list += fmt::format("\n  {}  {}", dataset.path, dataset.fault.empty() ? what : dataset.fault);
  }
  return datasets.size() > most ? fmt::format("{}\n  and {} more", list, datasets.size() - most) : list;
}

/// The dataset or group as the file spells it.
std::string spelling(const Catalogue& catalogue, const std::string& selector) {
  const std::string lower = lowerCase(selector);
  std::string spelt;
  for (const DatasetInfo& dataset : catalogue.datasets()) {
    if (dataset.path == selector || isInside(dataset.path, selector)) return selector;
    const std::string path = lowerCase(dataset.path);
    if (spelt.empty() && (path == lower || isInside(path, lower))) spelt = dataset.path.substr(0, selector.size());
  }
  return spelt.empty() ? selector : spelt;
}

DatasetChoice soleReading(const Catalogue& catalogue, const std::vector<DatasetChoice>& readings,
                          const std::string& selector) {
  if (readings.size() == 1) return readings[0];
  if (readings.empty()) {
    throw Error("{} has no vectors{}: no array of numbers [rows, d] or [sets, rows, d].{}", catalogue.place(),
                selector.empty() ? "" : " at " + selector, inventoryOf(catalogue));
  }
  constexpr std::size_t most = 40;
  std::vector<Candidate> candidates;
  for (const DatasetChoice& reading : std::span(readings).first(std::min(most, readings.size()))) {
    candidates.push_back({reading.selector, shapeOf(reading)});
  }
  throw AmbiguousInput(catalogue.place(), std::move(candidates));
}

/// What cannot be opened could be the vectors or one of the sets, so it is never passed over unasked.
void accountForFaults(const Catalogue& catalogue, const std::string& scope, DatasetChoice& reading) {
  for (const DatasetInfo& dataset : catalogue.datasets()) {
    if (dataset.fault.empty() || roleOf(dataset) != Role::Vectors) continue;
    const bool isSet = reading.isFamily && reading.members[0]->shape.size() == 2 && matches(dataset, reading.selector);
    if (isSet) {
      reading.members.push_back(&dataset);
    } else if (isInside(dataset.path, scope)) {
      throw Error("{}: {}: {}. To read {} without it, name that with --dataset.", catalogue.place(), dataset.path,
                  dataset.fault, reading.selector);
    }
  }
  std::ranges::sort(reading.members);
}

}  // namespace

const DatasetInfo& DatasetChoice::sample() const {
  return **std::ranges::find(members, "", &DatasetInfo::fault);
}

std::string_view commonGroup(std::span<const DatasetInfo* const> members) {
  std::string_view group = members[0]->group();
  for (const DatasetInfo* member : members) {
    while (!isInside(member->path, group)) group = group.substr(0, group.rfind('/'));
  }
  return group;
}

std::string shapeOf(const DatasetChoice& reading) {
  const DatasetInfo& first = reading.sample();
  if (!reading.isFamily) return fmt::format("{} {}", textOf(first.shape), first.type.name());
  return fmt::format("{} datasets [{}{}] {}", reading.members.size(), first.shape.size() == 2 ? "n, " : "",
                     first.shape.back(), first.type.name());
}

DatasetChoice chooseDatasets(const Catalogue& catalogue, std::string selector) {
  while (selector.ends_with('/')) selector.pop_back();
  if (!selector.empty()) selector = spelling(catalogue, selector.starts_with('/') ? selector : '/' + selector);

  const auto datasets = catalogue.datasets();
  if (const auto named = std::ranges::find(datasets, selector, &DatasetInfo::path); named != datasets.end()) {
    if (!named->fault.empty()) throw Error("{}: {}: {}.", catalogue.place(), selector, named->fault);
    const bool couldBe = named->type.isNumber() && (named->shape.size() == 2 || named->shape.size() == 3);
    return couldBe ? DatasetChoice{selector, {&*named}} : soleReading(catalogue, {}, selector);
  }

  const auto isChosen = [&](const DatasetInfo& dataset) {
    return isInside(dataset.path, selector) || (dataset.shape.size() < 3 && matches(dataset, selector));
  };
  Members arrays = those(catalogue.arrays(), isChosen);
  if (arrays.empty()) arrays = those(catalogue.lists(), isChosen);
  const bool isPattern = !arrays.empty() && !isInside(arrays[0]->path, selector);
  DatasetChoice reading = isPattern && haveOneWidth(arrays)
                              ? DatasetChoice{selector, arrays, true}
                              : soleReading(catalogue, readingsOf(catalogue, arrays), selector);
  accountForFaults(catalogue, selector, reading);
  return reading;
}

}  // namespace coppice
