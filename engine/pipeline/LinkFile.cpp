#include "pipeline/LinkFile.h"

#include "io/output/OutputFile.h"
#include "pipeline/FileCorpus.h"
#include "pipeline/Outputs.h"
#include "pipeline/Verify.h"
#include "plan/PlanText.h"
#include "run/Resolve.h"

namespace coppice {
namespace {

Plan planFor(Driver& driver, const FileJob& job, const Progress& progress) {
  const Settings& settings = job.settings;
  if (settings.keep) return job.choosePlan(driver);
  if (job.pools()) return resolve(driver, settings, Purpose::Pooling, progress);
  Plan plan = settings;
  if (!settings.budget) return plan;
  driver.keepTrees(plan.recipe, progress);
  plan.cut = cutForBudget(driver, *settings.budget, plan.recipe, {progress.stop});
  return plan;
}

}  // namespace

std::vector<std::filesystem::path> FileJob::files() const {
  std::vector<std::filesystem::path> all = filesOf(outputs);
  if (!planPath.empty()) all.push_back(planPath);
  return all;
}

FileSummary linkFile(const Source& source, const FileJob& job, const Progress& progress) {
  requireWritable(job.files(), source, job.otherInputs);
  if (job.pools() && source.isRotated()) {
    throw Error(
        "{} holds rotated vectors, and pooling them again would lose the rotation that their queries need. Pool the "
        "original vectors.",
        source.path().string());
  }
  const FileCorpus corpus(source);
  Driver driver(corpus, job.settings.driverOptions(job.warn, job.trees));
  const double planning = job.settings.budget && job.trees == nullptr ? 0.8 : 0;
  FileSummary summary{.plan = planFor(driver, job, progress.part(0, planning))};
  const Plan& plan = summary.plan;

  std::vector<SetIndex> sets =
      job.sets.value_or(setRange(job.shard.first(source.size()), job.shard.end(source.size())));
  summary.skipped = std::ssize(sets);
  Outputs outputs(source, sets, plan.pooling, job.outputs);
  const auto write = [&](const LinkedBatch& batch) {
    if (job.verify)
      verifyTrees(source, batch, plan.recipe, job.trees ? job.trees->origin : batch.engine.name, progress.stop);
    summary.sets += std::ssize(batch.sets);
    summary.rows += corpus.rowsIn(batch.sets);
    for (const LinkedSet& set : batch.results) summary.clusters += set.count;
    outputs.write(batch);
  };
  const LinkJob linking{.recipe = plan.recipe, .cut = plan.cut, .needsVectors = job.pools() || job.verify};
  driver.link(std::move(sets), linking, write, progress.part(planning, 1));
  summary.skipped -= summary.sets;
  summary.engine = driver.engine();

  std::optional<OutputFile> planFile;
  if (!job.planPath.empty()) {
    planFile.emplace(job.planPath).append(jsonOf(plan));
    planFile->close();
  }
  outputs.finish({source.origin(), plan, summary.engine.name, job.shard}, progress);
  if (planFile) planFile->commit();
  return summary;
}

}  // namespace coppice
