#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "cli/Command.h"
#include "cli/Console.h"

namespace coppice {
namespace {

using Json = nlohmann::ordered_json;

struct Request {
  std::string input;
  Settings settings;
  bool json = false;
};

Json describe(const Source& source) {
  std::vector<std::int64_t> rows;
  std::int64_t grids = 0;
  for (SetIndex set = 0; set < source.size(); ++set) {
    rows.push_back(source.rows(set));
    grids += source.grid(set) ? 1 : 0;
  }
  return {{"reading", source.reading()},
          {"dataset", source.origin().options.dataset},
          {"sets", source.size()},
          {"rows", source.totalRows()},
          {"min_rows", rows.empty() ? 0 : std::ranges::min(rows)},
          {"max_rows", rows.empty() ? 0 : std::ranges::max(rows)},
          {"dimensions", source.dimensions()},
          {"type", source.storedType().name()},
          {"tokens", source.hasTokens()},
          {"grids", grids}};
}

void show(const Json& facts, bool asJson) {
  hideProgress();
  if (asJson) return fmt::print("{}\n", facts.dump(2, ' ', false, Json::error_handler_t::replace));
  for (const auto& [key, value] : facts.items()) {
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (!text.empty()) fmt::print("{:<11} {}\n", key, printable(text));
  }
}

}  // namespace

Command addInfo(CLI::App& program) {
  CLI::App* parser = program.add_subcommand("info", "Say how a file is understood");
  const auto request = std::make_shared<Request>();
  parser->add_option("IN", request->input, "An HDF5 or .npy file of embeddings")->required()->type_name("");
  parser->add_flag("--json", request->json, "Answer in JSON");
  addInputOptions(*parser, request->settings);
  return {parser, [request](const Progress& progress) {
            show(describe(Source(request->input, request->settings.input, progress)), request->json);
            return ExitStatus::Done;
          }};
}

}  // namespace coppice
