#include "state/QueryStudy.h"

#include <utility>

#include "pipeline/ScoreFile.h"

namespace coppice {

QueryStudy::QueryStudy(Explorer& explorer, const Scoring& scoring) : explorer_(explorer), scoring_(scoring) {
  explorer.watch(jobs_);
  connect(&scoring, &Scoring::queriesChanged, this, [this] { open(std::nullopt); });
  connect(&explorer, &Explorer::setShown, this, &QueryStudy::match);
  connect(&explorer, &Explorer::forestChanged, this, [this] {
    if (!scores_ && !jobs_.isBusy(JobKind::Trace)) rank();
  });
  for (const auto change : {&Explorer::treesDropped, &Explorer::poolingChanged}) {
    connect(&explorer, change, this, &QueryStudy::match);
    connect(&explorer, change, this, &QueryStudy::rank);
  }
}

const TokenMatches* QueryStudy::matches() const {
  return explorer_.cut() && explorer_.cut()->sharedSet() == matchedSet_ ? matches_.get() : nullptr;
}

void QueryStudy::open(std::optional<std::int32_t> query) {
  if (std::exchange(query_, query) == query) return;
  scores_ = nullptr;
  matches_ = nullptr;
  queries_ = scoring_.queries();
  emit queryChanged();
  match();
  rank();
}

void QueryStudy::rank() {
  jobs_.overtake(JobKind::Trace);
  scores_ = nullptr;
  scoredForest_ = nullptr;
  emit scoresChanged();
  if (!query_ || !scoring_.isPossible() || !explorer_.forest()->isComplete()) return;
  jobs_.start(JobKind::Trace, {},
              [this, source = explorer_.source(), forest = explorer_.forest(), queries = queries_, query = *query_,
               what = ScoreJob{.settings = explorer_.settings()}](const Job& job) {
                const Progress unheard{job.progress().stop};
                const auto scores =
                    std::make_shared<QueryScores>(scoreQuery(*source, *forest, queries->search, query, what, unheard));
                job.deliver([this, forest, scores] {
                  scoredForest_ = forest;
                  scores_ = scores;
                  emit scoresChanged();
                });
              });
}

void QueryStudy::match() {
  // This runs on the explorer's worker, so that it does not wait for ours to rank a large corpus.
  explorer_.jobs().overtake(JobKind::Matches);
  matches_ = nullptr;
  emit matchesChanged();
  if (!query_ || !scoring_.isPossible() || !explorer_.showsCurrentTree()) return;
  explorer_.jobs().start(
      JobKind::Matches, {},
      [this, source = explorer_.source(), set = explorer_.currentSet(), shown = explorer_.cut()->sharedSet(),
       queries = queries_, query = *query_, power = explorer_.settings().pooling.lengthPower](const Job& job) {
        const SetBatch batch = source->read(set);
        const Document document{set, batch.sets[0], &shown->tree()};
        const auto matches = std::make_shared<TokenMatches>(queries->search.queries[query], document, power);
        job.deliver([this, shown, matches] {
          matchedSet_ = shown;
          matches_ = matches;
          emit matchesChanged();
        });
      });
}

}  // namespace coppice
