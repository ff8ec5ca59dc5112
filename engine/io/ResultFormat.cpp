#include "io/ResultFormat.h"

#include <nlohmann/json.hpp>

#include "tree/ParseNumber.h"

namespace coppice {
namespace {

constexpr std::int64_t formatVersion = 1;
constexpr std::array<std::string_view, 2> formatNames{"coppice-linkage", "coppice-pooled"};

std::string jsonOf(const Origin& origin) {
  const nlohmann::ordered_json json{{"path", origin.path.string()},
                                    {"dataset", origin.options.dataset},
                                    {"lengths", origin.options.lengths.string()},
                                    {"keep_padding", origin.options.keepPadding},
                                    {"fingerprint", origin.fingerprint},
                                    {"modified", origin.modified}};
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<Origin> parseOrigin(const std::string& text) {
  try {
    const auto json = nlohmann::ordered_json::parse(text);
    const auto textAt = [&](const char* key) { return json.at(key).get<std::string>(); };
    return Origin{textAt("path"),
                  {textAt("dataset"), textAt("lengths"), json.at("keep_padding").get<bool>()},
                  textAt("fingerprint"),
                  json.at("modified").get<std::int64_t>()};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Shard> parseShard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = parseNumber<std::int32_t>(text.substr(0, slash));
  const auto count = parseNumber<std::int32_t>(text.substr(slash + 1));
  if (!index || !count || *index < 0 || *index >= *count) return std::nullopt;
  return Shard{*index, *count};
}

std::vector<StoredDataset> datasetsOf(Product product, std::int64_t dimensions) {
  using enum Hdf5Writer::Type;
  std::vector<StoredDataset> datasets{{"names", Text}, {"set_index", Int64}, {"offsets", Int64, false, 0, true}};
  if (product == Product::Pooled) {
    datasets.push_back({"embeddings", Float32, true, dimensions});
  } else {
    datasets.push_back({"linkage", Float64, true, 4});
    datasets.push_back({"linkage_offsets", Int64, false, 0, true});
    datasets.push_back({"labels", Int32, true});
    datasets.push_back({"counts", Int32});
  }
  return datasets;
}

void createDatasets(Hdf5Writer& file, Product product, const ResultSize& size) {
  constexpr std::array<std::int64_t, 1> start{0};
  for (const StoredDataset& dataset : datasetsOf(product, size.dimensions)) {
    file.create(dataset.name, dataset.type, dataset.perRow ? size.rows : size.sets, dataset.columns);
    if (dataset.isOffsets) file.append<std::int64_t>(dataset.name, start);
  }
}

void writeProvenance(Hdf5Writer& file, Product product, const Provenance& provenance) {
  file.setAttribute("format", std::string(formatNames.at(static_cast<std::size_t>(product))));
  file.setAttribute("format_version", formatVersion);
  file.setAttribute("metric", std::string(nameOf(provenance.recipe.metric)));
  file.setAttribute("protect", provenance.recipe.protect);
  file.setAttribute("cut", textOf(provenance.cut));
  file.setAttribute("source", jsonOf(provenance.source));
  file.setAttribute("engine", provenance.engine);
  file.setAttribute("shard", fmt::format("{}/{}", provenance.shard.index, provenance.shard.count));
  if (product == Product::Pooled) file.setAttribute("normalize", provenance.normalized ? 1 : 0);
}

std::optional<Product> productOf(const Hdf5File& file) {
  const auto* name = std::ranges::find(formatNames, file.textAttribute("format").value_or(""));
  return name == formatNames.end() ? std::nullopt : std::optional(static_cast<Product>(name - formatNames.begin()));
}

Provenance readProvenance(const Hdf5File& file, const std::string& place) {
  const auto required = [&](const char* name, const auto& value) {
    if (!value) throw Error("{}: its attribute \"{}\" is missing or damaged.", place, name);
    return *value;
  };
  const auto parsed = [&](const char* name, const auto& parse) {
    return required(name, parse(required(name, file.textAttribute(name))));
  };
  const std::int64_t version = required("format_version", file.integerAttribute("format_version"));
  if (version != formatVersion) throw Error("{} has format version {}, which needs a newer Coppice.", place, version);
  const auto protect = parseNumber<std::int32_t>(std::to_string(file.integerAttribute("protect").value_or(-1)));
  return {parsed("source", parseOrigin),
          {parsed("metric", metricNamed), required("protect", protect >= 0 ? protect : std::nullopt)},
          parsed("cut", parseCut),
          required("engine", file.textAttribute("engine")),
          parsed("shard", parseShard),
          file.integerAttribute("normalize").value_or(0) != 0};
}

}  // namespace coppice
