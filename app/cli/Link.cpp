#include <tbb/global_control.h>

#include <CLI/CLI.hpp>

#include "cli/Command.h"
#include "cli/Console.h"
#include "pipeline/LinkFile.h"

namespace coppice {
namespace {

/// What `link` or `pool` is asked to do.
struct Request {
  bool pools = false;
  std::string input;
  std::string output;
  std::string labels;
  std::string shard = "0/1";
  bool normalize = false;
  bool verify = false;
  Settings settings;
};

std::vector<Output> outputsOf(const Request& request) {
  const std::string ending = CLI::detail::to_lower(std::filesystem::path(request.output).extension());
  const bool foreign = std::set<std::string>{".npy", ".npz", ".tsv", ".txt", ".json", ".pt"}.contains(ending);
  if (foreign || (request.pools && ending == ".csv")) {
    throw Error("{}: the output is HDF5{}, so it should not end in {}.", request.output,
                request.pools ? " (.h5)" : " (.h5) or CSV (.csv)", ending);
  }
  if (request.pools) return {{OutputFormat::PooledHdf5, request.output, {request.normalize ? 1.0 : 0.0}}};
  std::vector<Output> outputs{{ending == ".csv" ? OutputFormat::TreesCsv : OutputFormat::TreesHdf5, request.output}};
  if (!request.labels.empty()) outputs.push_back({OutputFormat::LabelsCsv, request.labels});
  return outputs;
}

std::string closingLine(const Request& request, const FileSummary& summary) {
  std::string line = fmt::format(
      "{} {}{}: {} into {} in {:.2f} s on {}", request.pools ? "Pooled" : "Linked",
      request.verify ? "and verified " : "", countOf(summary.sets, "set"), countOf(summary.rows, "row"),
      countOf(summary.clusters, request.pools ? "vector" : "cluster"), secondsSinceStart(), summary.engine.name);
  if (!summary.engine.reason.empty()) line += fmt::format(" ({})", summary.engine.reason);
  if (summary.skipped > 0) line += fmt::format("; {} left out", countOf(summary.skipped, "bad set"));
  return line + '.';
}

ExitStatus run(const Request& request, const Progress& progress) {
  const Settings& settings = request.settings;
  const auto shard = parseShard(request.shard);
  if (!shard) throw Error("--shard takes I/N with 0 <= I < N, such as 0/4; not {}.", request.shard);
  const FileJob job{outputsOf(request), settings, *shard, request.verify, warn};

  // Reading, pooling and verifying keep to --threads too.
  std::optional<tbb::global_control> threads;
  if (settings.engine.threads > 0)
    threads.emplace(tbb::global_control::max_allowed_parallelism, settings.engine.threads);

  const Source source(request.input, settings.input, progress);
  say(fmt::format("{}: {}", request.input, source.reading()));
  say(closingLine(request, linkFile(source, job, progress)));
  return ExitStatus::Done;
}

Command addShared(CLI::App& parser, const std::shared_ptr<Request>& request, const char* outputHelp) {
  parser.add_option("IN", request->input, "An HDF5 or .npy file of embeddings")->required()->type_name("");
  parser.add_option("-o,--output", request->output, outputHelp)->required()->type_name("OUT");
  parser.add_option("--shard", request->shard, "Do only part I of N, from 0, for merge to join")->type_name("I/N");
  parser.add_flag("--verify", request->verify, "Replay every tree in float64 on the CPU");
  addInputOptions(parser, request->settings);
  addTreeOptions(parser, request->settings);
  addCutOptions(parser, request->settings);
  addEngineOptions(parser, request->settings);
  return {&parser, [request](const Progress& progress) { return run(*request, progress); }};
}

}  // namespace

Command addLink(CLI::App& program) {
  const auto request = std::make_shared<Request>();
  Command command = addShared(*program.add_subcommand("link", "Write each set's Ward tree and labels"), request,
                              "The trees: CSV if it ends in .csv, otherwise HDF5");
  command.parser->add_option("--labels", request->labels, "Also write each row's token and cluster as CSV")
      ->type_name("FILE");
  return command;
}

Command addPool(CLI::App& program) {
  const auto request = std::make_shared<Request>();
  request->pools = true;
  Command command = addShared(*program.add_subcommand("pool", "Write the mean vector of each cluster"), request,
                              "The pooled vectors, as HDF5");
  command.parser->add_flag("--normalize", request->normalize, "Scale each mean to length 1");
  return command;
}

}  // namespace coppice
