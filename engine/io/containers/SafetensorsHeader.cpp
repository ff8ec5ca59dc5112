#include <nlohmann/json.hpp>

#include "core/Error.h"
#include "io/containers/Safetensors.h"

namespace coppice {
namespace {

ElementType safetensorsType(const std::string& name) {
  using enum ElementType::Kind;
  static const std::map<std::string, ElementType> types{
      {"F64", {Float, 8}},    {"F32", {Float, 4}},    {"F16", {Float, 2}},    {"BF16", {BFloat, 2}},
      {"I64", {Signed, 8}},   {"I32", {Signed, 4}},   {"I16", {Signed, 2}},   {"I8", {Signed, 1}},
      {"U64", {Unsigned, 8}}, {"U32", {Unsigned, 4}}, {"U16", {Unsigned, 2}}, {"U8", {Unsigned, 1}},
      {"BOOL", {Unsigned, 1}}};
  const auto found = types.find(name);
  return found == types.end() ? ElementType() : found->second;
}

Shape countsAt(const nlohmann::json& tensor, const char* key, const std::string& name) {
  const auto isCount = [](const nlohmann::json& item) {
    return item.is_number_unsigned() && item.get<std::uint64_t>() < 1ULL << 62U;
  };
  const auto list = tensor.find(key);
  if (list == tensor.end() || !list->is_array() || !std::all_of(list->begin(), list->end(), isCount)) {
    throw Error("the {} of \"{:.80}\" is missing or damaged", key, name);
  }
  return list->get<Shape>();
}

SafetensorsEntry entryFor(const std::string& name, const nlohmann::json& tensor, std::int64_t dataBytes) {
  SafetensorsEntry entry{{'/' + name, countsAt(tensor, "shape", name), safetensorsType(tensor.value("dtype", ""))}};
  const Shape range = countsAt(tensor, "data_offsets", name);
  if (range.size() != 2 || range[0] > range[1]) throw Error("the data_offsets of \"{:.80}\" are damaged", name);
  if (range[1] > dataBytes) {
    throw Error("it is cut off: \"{:.80}\" ends at byte {} of the data, and there are {}", name, range[1], dataBytes);
  }
  entry.begin = range[0];
  entry.end = range[1];

  double bytes = entry.dataset.type.bytes;
  for (const std::int64_t length : entry.dataset.shape) bytes *= static_cast<double>(length);
  if (!entry.dataset.type.isNumber()) {
    entry.dataset.form = "complex numbers or floats of 8 bits or fewer";
  } else if (bytes != static_cast<double>(entry.end - entry.begin)) {
    throw Error("the shape of \"{:.80}\" takes {:.0f} bytes, and it is given {}", name, bytes, entry.end - entry.begin);
  }
  return entry;
}

}  // namespace

std::vector<SafetensorsEntry> parseSafetensorsHeader(std::string_view json, std::int64_t dataBytes) {
  if (!json.starts_with('{')) throw Error("its header is not a JSON object");
  std::vector<SafetensorsEntry> entries;
  std::string name;
  // Each tensor is taken as soon as it is parsed and then dropped, so a long header never stands in memory as a tree.
  const auto take = [&](int depth, nlohmann::json::parse_event_t event, nlohmann::json& parsed) {
    using Event = nlohmann::json::parse_event_t;
    if (depth > 3) throw Error("its header nests more than 3 deep");
    if (depth != 1 || event == Event::object_start) return true;
    if (event == Event::key) {
      name = parsed.get<std::string>();
      return true;
    }
    if (name == "__metadata__") return false;
    if (event != Event::object_end) throw Error("its header's \"{:.80}\" is not a tensor", name);
    entries.push_back(entryFor(name, parsed, dataBytes));
    return false;
  };
  try {
    std::ignore = nlohmann::json::parse(json, take);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw Error("its header is damaged: {}", cause.substr(cause.find(' ') + 1, 200));
  }
  return entries;
}

}  // namespace coppice
