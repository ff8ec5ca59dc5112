#pragma once

#include <QTemporaryDir>
#include <filesystem>
#include <string>
#include <vector>

#include "support/Oracle.h"

namespace coppice {

/// Sets to write to a file. They are named "doc0", "doc1" and so on.
struct Corpus {
  std::vector<oracle::Matrix> sets;
  /// Repeated over all rows. Without any, the file has no tokens.
  std::vector<std::string> vocabulary{"the", "oak",   "ash",   "hazel", "grows", "##ing",
                                      ",",   "stump", "light", "moss",  "."};

  [[nodiscard]] static Corpus random(const std::vector<std::int32_t>& rows, std::int32_t columns = 8);
  /// Small sets first and then large ones, so that it can be caught half linked.
  [[nodiscard]] static Corpus slow();
};

/// A folder for a test's files, which also takes the place of the user's settings and cache.
class Sandbox {
public:
  Sandbox();

  [[nodiscard]] std::filesystem::path path(const std::string& name) const;
  [[nodiscard]] std::filesystem::path write(const std::string& name, const Corpus& corpus) const;
  [[nodiscard]] std::filesystem::path write(const std::string& name, const QByteArray& bytes) const;
  [[nodiscard]] QByteArray read(const std::string& name) const;

private:
  QTemporaryDir folder_;
};

/// For each leaf, the first leaf of its cluster once the first merges of the tree have left so many.
[[nodiscard]] std::vector<std::int32_t> partitionOf(const Linkage& tree, std::int32_t clusters);

/// The tree of the naive float64 Ward.
[[nodiscard]] Linkage oracleTree(const oracle::Matrix& points, Metric metric = Metric::Cosine);

}  // namespace coppice
