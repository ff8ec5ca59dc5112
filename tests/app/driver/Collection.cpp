#include "driver/Collection.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <valarray>

namespace coppice {
namespace {

constexpr int queryCount = 8;
constexpr int tokenCount = 5;

using Vector = std::valarray<double>;
using Means = std::map<std::int32_t, Vector>;

Vector rowOf(const oracle::Matrix& matrix, std::size_t row) {
  return Vector(&matrix.values[row * matrix.columns], matrix.columns);
}

Means pooled(const oracle::Matrix& set, const std::vector<std::int32_t>& partition, double lengthPower) {
  Means means;
  for (int row = 0; row < set.rows; ++row) {
    const auto size = static_cast<double>(std::ranges::count(partition, partition[row]));
    means.try_emplace(partition[row], set.columns).first->second += rowOf(set, row) / size;
  }
  for (auto& [cluster, mean] : means) mean /= std::pow((mean * mean).sum(), lengthPower / 2);
  return means;
}

double bestOf(const Means& means, const oracle::Matrix& query, int token) {
  double best = -std::numeric_limits<double>::infinity();
  for (const auto& [cluster, mean] : means) best = std::max(best, (mean * rowOf(query, token)).sum());
  return best;
}

}  // namespace

Collection::Collection(const Sandbox& sandbox) {
  for (const oracle::Matrix& set : documents.sets) trees.push_back(oracleTree(set));
  QByteArray judgements;
  for (int query = 0; query < queryCount; ++query) {
    oracle::Matrix rows = documents.sets[3 * query];
    rows.rows = tokenCount;
    rows.values.resize(static_cast<std::size_t>(tokenCount) * rows.columns);
    queries.sets.push_back(rows);
    if (query + 1 < queryCount)
      judgements +=
          QString("doc%1 0 doc%2 1\ndoc%1 0 doc%3 1\n").arg(query).arg(3 * query).arg(3 * query + 1).toLatin1();
  }
  documentsFile = sandbox.write("collection.h5", documents);
  queriesFile = sandbox.write("queries.h5", queries);
  judgementsFile = sandbox.write("qrels.txt", judgements);
}

double Collection::bestProduct(int query, int token, int set, int clusters) const {
  return bestOf(pooled(documents.sets[set], partitionOf(trees[set], clusters), 0), queries.sets[query], token);
}

double Collection::score(int query, int set, int clusters) const {
  return score(query, set, partitionOf(trees[set], clusters), 0);
}

double Collection::score(int query, int set, const std::vector<std::int32_t>& partition, double lengthPower) const {
  const Means means = pooled(documents.sets[set], partition, lengthPower);
  double sum = 0;
  for (int token = 0; token < tokenCount; ++token) sum += bestOf(means, queries.sets[query], token);
  return sum;
}

std::vector<int> Collection::ranking(int query, double poolFactor) const {
  std::vector<double> scores;
  for (const Linkage& tree : trees) {
    scores.push_back(
        score(query, static_cast<int>(scores.size()), std::max(1, static_cast<int>(tree.leaves / poolFactor))));
  }
  std::vector<int> sets(scores.size());
  std::iota(sets.begin(), sets.end(), 0);
  std::ranges::sort(sets, std::greater(), [&](int set) { return scores[set]; });
  return sets;
}

double Collection::ndcg(int query, double poolFactor) const {
  const std::vector<int> sets = ranking(query, poolFactor);
  double gain = 0;
  for (int rank = 0; rank < 10; ++rank) {
    if (sets[rank] == 3 * query || sets[rank] == 3 * query + 1) gain += 1 / std::log2(rank + 2);
  }
  return gain / (1 + 1 / std::log2(3));
}

}  // namespace coppice
