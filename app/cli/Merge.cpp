#include <CLI/CLI.hpp>

#include "cli/Command.h"
#include "cli/Console.h"
#include "cli/ReportOutputs.h"
#include "core/Amounts.h"
#include "io/hdf5/Seal.h"
#include "io/results/MergeShards.h"
#include "io/text/Names.h"
#include "pipeline/score/ScorePart.h"
#include "run/Score.h"
#include "score/Choice.h"

namespace coppice {
namespace {

struct MergeRequest {
  std::vector<std::filesystem::path> parts;
  /// Its `csv` is -o, whatever the parts hold.
  ReportRequest report;
  Settings settings;
};

void mergeVectorsOrTrees(const MergeRequest& request, const Progress& progress) {
  ReportRequest rest = request.report;
  const std::string output = std::exchange(rest.csv, {});
  if (rest.json || !rest.files().empty() || request.settings.keep) {
    throw Error("{} is not a part that score wrote, so there is no report to make.", request.parts.front().string());
  }
  if (output.empty()) throw Error("-o is required, for the merged HDF5 file.");
  const std::string ending = suffixOf(output);
  if (ending == ".csv" || ending == ".npy" || ending == ".nwk") throw Error("{}: merge writes HDF5.", output);
  const MergeSummary summary = mergeShards(request.parts, output, progress);
  std::ranges::for_each(summary.warnings, warn);
  say(fmt::format("Merged {}: {} and {} in {:.2f} s, linked on {}.", countOf(std::ssize(request.parts), "shard"),
                  countOf(summary.sets, "set"), countOf(summary.rows, "row"), secondsSinceStart(), summary.engine));
}

void mergeScores(const MergeRequest& request, const Progress& progress) {
  for (const std::filesystem::path& file : request.report.files()) {
    for (const std::filesystem::path& part : request.parts) refuseToOverwrite(part, file);
  }
  ReportOutputs outputs(request.report);
  auto [source, search, tally] = mergeScoreParts(request.parts, progress);
  for (const std::filesystem::path& file : request.report.files()) refuseToOverwrite(source.path, file);
  std::ranges::for_each(search.notes, warn);
  const Aim& aim = request.settings;
  if (const auto obstacle = aim.keep ? obstacleToChoosing(search) : std::nullopt) throw Error("{}", *obstacle);
  request.report.requirePossible(search, tally.cuts.size() * tally.forms.size() == 1, aim, source.path.string());
  const ScoreReport report = conclude(search, std::move(tally), aim, warn);
  outputs.write(search, report, source.path.filename().string(), commandLineAsGiven());
  progress.throwIfCancelled();
  say(fmt::format("Merged the scores of {}: {} in {:.2f} s.", countOf(std::ssize(request.parts), "shard"),
                  countOf(report.documents, "set"), secondsSinceStart()));
  outputs.commit(report);
}

}  // namespace

Command addMerge(CLI::App& program) {
  CLI::App* parser = program.add_subcommand("merge", "Join the files that link, pool or score wrote with --shard");
  const auto request = std::make_shared<MergeRequest>();
  parser->add_option("PART", request->parts, "Every shard's HDF5 file, in any order")->required()->type_name("");
  parser->add_option("-o,--output", request->report.csv, "The merged HDF5 file; for scores, the figures as CSV")
      ->type_name("OUT");
  addPlanOptions(*parser, request->settings, {PlanOption::Group::Quality});
  addReportOptions(*parser, request->report);
  return {parser, [request](const Progress& progress) {
            for (const std::filesystem::path& part : request->parts) requireUndamaged(part, progress);
            (isScorePart(request->parts.front()) ? mergeScores : mergeVectorsOrTrees)(*request, progress);
            return ExitStatus::Done;
          }};
}

}  // namespace coppice
