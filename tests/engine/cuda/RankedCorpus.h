#pragma once

#include "CardRig.h"
#include "score/Scorer.h"
#include "score/cuda/CardRanker.h"
#include "score/plaid/PlaidModel.h"
#include "support/MaxSim.h"

namespace coppice::rig {

/// Documents and queries, to be ranked on the card and by the oracle.
class RankedCorpus {
public:
  void addDocument(oracle::Matrix rows, Scalar type, std::int32_t protect = 0) {
    const SetView set = sets_.emplace_back(std::move(rows), type).view();
    trees_.push_back(linker_.link({&set, 1}, {Metric::Euclidean, protect})[0].tree);
  }

  void addQuery(oracle::Matrix rows, Scalar type) {
    search.queries.addEvenRows(queries_.emplace_back(std::move(rows), type).view(), maxRows, "q");
  }

  ScoreTask task(std::vector<CutRule> cuts, Pooling pooling, std::vector<Form> forms = {Form::Float32}) {
    std::vector<std::string> names;
    while (names.size() < copies * sets_.size()) names.push_back(std::to_string(names.size()));
    search.documents = Names(std::move(names));
    ScoreTask task{search, std::move(cuts), std::move(pooling), std::move(forms)};
    if (std::ranges::any_of(task.forms, plaidBits)) {
      std::int64_t rows = 0;
      for (const Stored& set : sets_) rows += set.numbers.rows;
      task.plaid = trainPlaid(documents(), rows, task, {});
    }
    return task;
  }

  /// With the documents in card memory.
  [[nodiscard]] Rankings onCard(const ScoreTask& task, const Progress& progress = {}) const {
    CardMemory memory;
    memory.call.progress = progress;
    std::vector<CardDocument> documents;
    for (const Stored& set : sets_) {
      const Linkage& tree = trees_[documents.size()];
      std::vector<double> matrix(4 * tree.merges.size());
      writeMatrix(tree, matrix.data());
      documents.push_back(
          {std::ssize(documents), set.onCard(memory.call), tree.leaves, cuda::upload(matrix, memory.call)});
    }
    for (SetIndex set = std::ssize(sets_); set < search.documents.size(); ++set) {
      documents.push_back(documents[set % sets_.size()]);
      documents.back().set = set;
    }
    const std::unique_ptr<CardRanker> ranker = openCardRanker(task, memory.call, tuning);
    ranker->add(documents, memory.call);
    std::vector<std::uint64_t> keys(task.levels() * search.queries.size() * depthOf(task));
    Rankings rankings{search.queries.size(), depthOf(task), {}, ranker->fetch(keys.data(), memory.call)};
    for (const std::uint64_t key : keys) rankings.hits.push_back(hitOf(key, search.documents));
    return rankings;
  }

  /// From host memory, last document first.
  [[nodiscard]] Rankings inBatchesOf(SetIndex size, const ScoreTask& task,
                                     BackendChoice backend = BackendChoice::Cuda) const {
    Scorer scorer(task, {backend}, 0);
    std::vector<Document> all = documents();
    std::ranges::reverse(all);
    for (SetIndex first = 0; first < std::ssize(all); first += size) {
      scorer.add(std::span(all).subspan(first, std::min(size, std::ssize(all) - first)));
    }
    return scorer.rankings();
  }

  /// The largest relative error of a score against float64, or of the score that its rank should have.
  [[nodiscard]] double worstError(const ScoreTask& task) const {
    const Rankings rankings = onCard(task);
    double worst = errorOfLevel(rankings, 0, indexAt(task, std::nullopt), Form::Float32, {});
    for (std::int64_t cut = 0; cut < std::ssize(task.cuts); ++cut) {
      const std::vector<oracle::Matrix> index = indexAt(task, task.cuts[cut]);
      std::int64_t vectors = 0;
      for (const oracle::Matrix& set : index) vectors += set.rows;
      if (vectors != rankings.vectors[1 + cut]) return HUGE_VAL;
      for (std::int64_t form = 0; form < std::ssize(task.forms); ++form) {
        const double error =
            errorOfLevel(rankings, task.levelOf(form, cut), index, task.forms[form], task.pooling.rotation);
        worst = std::max(worst, error);
      }
    }
    return worst;
  }

  Search search;
  cuda::ScoreTuning tuning;
  /// How many times the documents repeat.
  int copies = 1;

private:
  [[nodiscard]] std::vector<Document> documents() const {
    std::vector<Document> all;
    for (SetIndex set = 0; set < search.documents.size(); ++set) {
      all.push_back({set, sets_[set % sets_.size()].view(), &trees_[set % sets_.size()]});
    }
    return all;
  }

  [[nodiscard]] std::vector<oracle::Matrix> indexAt(const ScoreTask& task, std::optional<CutRule> cut) const {
    std::vector<oracle::Matrix> index;
    for (const Stored& set : sets_) {
      const Linkage& tree = trees_[index.size()];
      const double power = lengthPowerFor(set.view(), task.pooling, Form::Float32);
      index.push_back(cut ? oracle::pooled(set.numbers, tree, cutBy(tree, *cut), power) : set.numbers);
    }
    return index;
  }

  [[nodiscard]] double errorOfLevel(const Rankings& rankings, std::int64_t level, std::vector<oracle::Matrix> index,
                                    Form form, const Rotation& rotation) const {
    for (oracle::Matrix& set : index) set = oracle::seenIn(form, oracle::rotated(set, rotation));
    double worst = 0;
    for (int query = 0; query < rankings.queries; ++query) {
      oracle::Matrix rows = oracle::rotated(queries_[query].numbers, rotation);
      if (form == Form::Hamming) rows = oracle::seenIn(form, rows);
      if (std::ssize(rankings.at(level, query)) != rankings.depth) return HUGE_VAL;
      worst = std::max(worst, errorOf(rankings.at(level, query), rows, index));
    }
    return worst;
  }

  static double errorOf(std::span<const Hit> ranking, const oracle::Matrix& query,
                        const std::vector<oracle::Matrix>& index) {
    std::vector<double> scores;
    for (const oracle::Matrix& document : index) scores.push_back(oracle::maxSim(query, document));
    std::vector<double> best = scores;
    std::ranges::sort(best, std::greater());
    double worst = 0;
    for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
      for (const double expected : {scores[ranking[rank].set], best[rank]}) {
        if (ranking[rank].score == expected) continue;
        // A score near 0 is a difference of larger products, so it is measured against the best score.
        const double error = std::abs(ranking[rank].score - expected) / std::max(std::abs(expected), std::abs(best[0]));
        worst = std::max(worst, std::isnan(error) ? HUGE_VAL : error);
      }
    }
    return worst;
  }

  Linker linker_{{BackendChoice::Cpu, 0, 1}};
  std::deque<Stored> sets_;
  std::deque<Linkage> trees_;
  std::deque<Stored> queries_;
};

}  // namespace coppice::rig
