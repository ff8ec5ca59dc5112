#include "cli/FileCommand.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/Console.h"
#include "core/Amounts.h"
#include "io/text/Names.h"

namespace coppice {

void addFileOptions(CLI::App& parser, FileRequest& request, const char* outputHelp) {
  parser.add_option("IN", request.input, "A file or folder of embeddings")->required()->type_name("");
  parser.add_option("-o,--output", request.output, outputHelp)->required()->type_name("OUT");
  parser.add_option("--labels", request.labels, "Also write each row's token and cluster as CSV")->type_name("FILE");
  addShardOption(parser, request.shard);
  parser.get_option("--shard")->each([&request](const std::string& /*text*/) { request.isShard = true; });
  parser.add_flag("--verify", request.verify, "Check every tree again in float64 on the CPU");
  addInputOptions(parser, request.settings);
  addEngineOptions(parser, request.settings);
}

OutputFormat formatOf(const std::string& output, std::initializer_list<Ending> offered) {
  const std::string ending = suffixOf(output);
  if (const auto* kind = std::ranges::find(offered, ending, &Ending::ending); kind != offered.end()) {
    return kind->format;
  }
  const std::set<std::string> notHdf5{".csv", ".json", ".npy", ".npz", ".nwk", ".pt", ".safetensors", ".tsv", ".txt"};
  if (!notHdf5.contains(ending)) return offered.begin()->format;
  std::vector<std::string_view> endings;
  for (const Ending& kind : offered) endings.push_back(kind.ending);
  throw Error("{}: this command does not write {}. It writes HDF5 ({}) or {}.", output, ending, endings[0],
              fmt::join(std::span(endings).subspan(1), " or "));
}

FileJob jobOf(const FileRequest& request, OutputFormat format) {
  FileJob job{{{format, request.output, request.isShard}}, request.settings, request.shard, request.verify, warn};
  if (!request.labels.empty()) job.outputs.push_back({OutputFormat::LabelsCsv, request.labels});
  return job;
}

std::string closingLine(const FileJob& job, const FileSummary& summary) {
  const bool pools = job.pools();
  std::string line = fmt::format("{} {}{}: {} into {}", pools ? "Pooled" : "Linked", job.verify ? "and verified " : "",
                                 countOf(summary.sets, "set"), countOf(summary.rows, "row"),
                                 countOf(summary.clusters, pools ? "vector" : "cluster"));
  if (job.settings.budget) line += fmt::format(" at height {}", summary.plan.cut.value);
  line += fmt::format(" in {:.2f} s ", secondsSinceStart());
  line += job.trees != nullptr ? "with the trees of " + job.trees->origin : "on " + summary.engine.name;
  return line + endOfClosingLine(summary.engine, summary.skipped);
}

}  // namespace coppice
