#include "io/layout/Catalogue.h"

#include <algorithm>
#include <map>
#include <set>

namespace coppice {

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

Role roleOf(const DatasetInfo& dataset) {
  using enum Role;
  static const std::map<std::string, Role> roles{
      {"tokens", Tokens},   {"names", Names},         {"grid", Grid},          {"images", Images},
      {"mask", Mask},       {"attention_mask", Mask}, {"lengths", Lengths},    {"doclens", Lengths},
      {"offsets", Offsets}, {"indptr", Offsets},      {"coords", Coordinates}, {"input_ids", Ids},
      {"set_index", Ids},   {"token_type_ids", Ids},  {"offset_mapping", Ids}};
  const auto found = roles.find(lowerCase(dataset.name()));
  return found == roles.end() ? Vectors : found->second;
}

Catalogue::Catalogue(const std::filesystem::path& path, std::string_view selector, const Progress& progress)
    : place_(path.string()), file_(path), datasets_(file_.datasets(progress, selector)) {
  for (const DatasetInfo& dataset : datasets_) {
    if (roleOf(dataset) != Role::Vectors) companionsByGroup_.emplace(dataset.group(), &dataset);
  }
  findArrays();
}

const DatasetInfo* Catalogue::companion(std::string_view group, Role role) const {
  const DatasetInfo* first = nullptr;
  for (auto [entry, end] = companionsByGroup_.equal_range(group); entry != end; ++entry) {
    if (roleOf(*entry->second) == role && (first == nullptr || entry->second < first)) first = entry->second;
  }
  return first;
}

void Catalogue::findArrays() {
  for (const DatasetInfo& dataset : datasets_) {
    const std::size_t axes = dataset.shape.size();
    if (axes == 0 || axes > 3 || !dataset.type.isNumber() || roleOf(dataset) != Role::Vectors) continue;
    (axes == 1 ? lists_ : arrays_).push_back(&dataset);
  }

  // [S, N] beside [S, N, d] says something about each row.
  std::set<std::pair<std::string_view, Shape>> perRow;
  for (const DatasetInfo* array : arrays_) {
    if (array->shape.size() == 3) perRow.insert({array->group(), {array->shape[0], array->shape[1]}});
  }
  std::erase_if(arrays_, [&](const DatasetInfo* array) { return perRow.contains({array->group(), array->shape}); });
}

}  // namespace coppice
