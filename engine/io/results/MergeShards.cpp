#include "io/results/MergeShards.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/Wording.h"
#include "io/arrays/Forms.h"
#include "io/output/OutputFile.h"
#include "io/results/ResultFormat.h"
#include "io/results/ShardList.h"
#include "plan/PlanText.h"

namespace coppice {
namespace {

struct Part {
  std::string path;
  Product product;
  Provenance provenance;
  ResultSize size;
  std::vector<SetIndex> sets;
};

Part inspect(const std::filesystem::path& path) {
  const auto product = productOf(path);
  if (!product) throw Error("{} is not an HDF5 file that link or pool wrote.", path.string());
  const Hdf5File file(path);
  const auto perRow = file.open(product == Product::Pooled ? "/embeddings" : "/labels");
  Shape rows = perRow->shape();
  rows.resize(2, 1);
  const Provenance provenance = readProvenance(file, path.string());
  std::vector<SetIndex> sets = file.open("/set_index")->integers();
  requireDistinctSets(sets, path.string());
  const ResultSize size{std::ssize(sets), rows[0], file.integerAttribute("width").value_or(rows[1]),
                        provenance.plan.pooling.form.value_or(Form::Float32)};
  return {path.string(), *product, provenance, size, std::move(sets)};
}

/// All that shards of one run agree on. The source's path is not among it: machines may mount it in different places.
std::vector<Setting> traitsOf(const Part& part) {
  const auto& [source, plan, engine, shard] = part.provenance;
  const bool pools = part.product == Product::Pooled;
  std::vector<Setting> traits{
      {"command", pools ? "pool" : "link"},
      {"input's fingerprint", source.fingerprint},
      {optionText("dataset"), source.options.dataset},
      {optionText("layer"), source.options.layer ? std::to_string(*source.options.layer) : "none"},
      {optionText("transpose"), source.options.transpose ? "on" : "off"},
      {optionText("bfloat16"), source.options.bfloat16 ? "on" : "off"}};
  for (const auto& [name, value] : entriesOf({plan.recipe, plan.cut, pools ? plan.pooling : Pooling()}))
    traits.push_back({name == "cut" ? name : optionText(attributeFor(name)), value});
  return traits;
}

void requireOneWholeRun(std::span<const Part> parts) {
  const auto traits = traitsOf(parts[0]);
  for (const Part& part : parts) {
    const std::vector<Setting> own = traitsOf(part);
    if (const auto [its, first] = std::ranges::mismatch(own, traits); its != own.end()) {
      throw Error("{} does not belong with {}: its {} is {}, not {}.", part.path, parts[0].path, its->name, its->value,
                  first->value);
    }
    if (part.provenance.plan.pooling.rotation != parts[0].provenance.plan.pooling.rotation)
      throw Error("{} does not belong with {}: its vectors are not rotated alike.", part.path, parts[0].path);
  }
  std::vector<PlacedShard> shards;
  for (const Part& part : parts) shards.push_back({part.path, part.provenance.shard});
  requireEveryShardOnce(std::move(shards));
}

void requireEachSetOnce(std::span<const Part> parts) {
  std::vector<SetIndex> sets;
  for (const Part& part : parts) sets.insert(sets.end(), part.sets.begin(), part.sets.end());
  requireDistinctSets(std::move(sets), fmt::format("The shards {} to {}", parts.front().path, parts.back().path));
}

MergeSummary summaryOf(std::span<const Part> parts) {
  MergeSummary summary;
  std::set<std::string> engines;
  for (const Part& part : parts) {
    summary.sets += part.size.sets;
    summary.rows += part.size.rows;
    engines.insert(part.provenance.engine);
  }
  summary.engine = fmt::format("{}", fmt::join(engines, " + "));
  if (engines.size() > 1) {
    summary.warnings.push_back(fmt::format("The shards come from mixed engines: {}.", summary.engine));
  }
  const auto dateOf = [](const Part& part) { return part.provenance.source.modified; };
  if (const auto before = std::ranges::adjacent_find(parts, std::not_equal_to(), dateOf); before != parts.end()) {
    summary.warnings.push_back(
        fmt::format("{} and {} saw different dates on the input: it was copied or edited between them.", before->path,
                    before[1].path));
  }
  return summary;
}

/// Appends one part's dataset a block at a time. Offsets go on from `end`, which is moved on.
void append(const Array& from, const StoredDataset& dataset, Form form, Hdf5Writer& to, std::int64_t& end,
            const Progress& progress) {
  const std::int64_t columns = std::max<std::int64_t>(dataset.columns, 1);
  const Shape wanted = dataset.columns == 0 ? Shape{from.size()} : Shape{from.size() / columns, columns};
  requireShape(from.place(), from.shape(), wanted, "row");
  const std::int64_t step = (1 << 20) / columns * columns;
  const std::int64_t start = end;
  Buffer<std::byte> vectors;
  for (std::int64_t first = dataset.isOffsets ? 1 : 0; first < from.size(); first += step) {
    progress.throwIfCancelled();
    const std::int64_t count = std::min(step, from.size() - first);
    if (dataset.type == Hdf5Writer::Type::Text) {
      to.appendText(dataset.name, from.strings(first, count));
    } else if (dataset.name == "embeddings" && from.type() == elementTypeOf(form)) {
      from.readStored(first, count, vectors.reset(count * from.type().bytes).data());
      to.appendStored(dataset.name, vectors.span());
    } else if (from.type().isInteger()) {
      std::vector<std::int64_t> values = from.integers(first, count);
      if (dataset.isOffsets) std::ranges::for_each(values, [&](std::int64_t& value) { end = value += start; });
      to.append<std::int64_t>(dataset.name, values);
    } else {
      to.append<double>(dataset.name, from.doubles(first, count));
    }
  }
}

}  // namespace

MergeSummary mergeShards(std::span<const std::filesystem::path> parts, const std::filesystem::path& output,
                         const Progress& progress) {
  if (parts.empty()) throw Error("There are no shards to merge.");
  std::vector<Part> shards;
  std::set<std::pair<std::filesystem::path, std::filesystem::path>> inputs;
  for (const std::filesystem::path& path : parts) {
    refuseToOverwrite(path, output);
    shards.push_back(inspect(path));
    // This check may open the input, which is slow, so each input gets it once.
    const Origin& source = shards.back().provenance.source;
    if (inputs.emplace(source.path, source.options.lengths).second) refuseToOverwrite(source, output);
  }
  std::ranges::stable_sort(shards, {}, [](const Part& part) { return part.provenance.shard.index; });
  requireOneWholeRun(shards);
  requireEachSetOnce(shards);
  MergeSummary summary = summaryOf(shards);

  const Part& first = shards[0];
  Hdf5Writer merged(output);
  createDatasets(merged, first.product, {summary.sets, summary.rows, first.size.dimensions, first.size.form});
  std::map<std::string, std::int64_t> ends;
  for (const Part& part : shards) {
    progress.report(static_cast<double>(part.provenance.shard.index) / static_cast<double>(shards.size()));
    const Hdf5File file(part.path);
    for (const StoredDataset& dataset : datasetsOf(first.product, first.size)) {
      append(*file.open('/' + dataset.name), dataset, first.size.form, merged, ends[dataset.name], progress);
    }
  }
  Provenance provenance = first.provenance;
  provenance.engine = summary.engine;
  provenance.shard = {};
  writeProvenance(merged, first.product, provenance);
  merged.close();
  progress.throwIfCancelled();
  merged.commit();
  return summary;
}

}  // namespace coppice
