#include "cli/ScoreTable.h"

#include <fmt/format.h>

#include "cli/Command.h"
#include "core/Amounts.h"
#include "tree/CutText.h"

namespace coppice {
namespace {

using Row = std::vector<std::string>;

std::string shareKept(const CutQuality& cut, const ScoreReport& report) {
  return fmt::format("{:.1f}%", 100 * static_cast<double>(cut.vectors) / static_cast<double>(report.unpooled.vectors));
}

std::string changeOf(const CutQuality& cut, const ScoreReport& report) {
  const Interval& change = *cut.ndcgChange;
  return fmt::format("{:+.3f} ({:+.3f} to {:+.3f}){}", *cut.ndcg - *report.unpooled.ndcg, change.low, change.high,
                     change.holdsZero() ? ", no measurable change" : "");
}

Row rowOf(const CutQuality& cut, const ScoreReport& report) {
  Row row{cut.cut ? textOf(*cut.cut) : "unpooled", fmt::format("{}", fmt::group_digits(cut.vectors)),
          shareKept(cut, report), sizeOf(cut.bytes), fmt::format("{:.3f}", cut.overlap)};
  if (cut.ndcg) {
    row.insert(row.end(), {fmt::format("{:.3f}", *cut.recall), fmt::format("{:.3f}", *cut.ndcg),
                           cut.ndcgChange ? changeOf(cut, report) : ""});
  }
  return row;
}

/// Numbers stand to the right, and the words of the first column and of the change to the left.
std::string aligned(const std::vector<Row>& rows) {
  constexpr std::size_t changeColumn = 7;
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i].empty()) continue;
      text += i == 0 ? fmt::format("{:<{}}", row[i], widths[i])
                     : fmt::format("  {:>{}}", row[i], i == changeColumn ? row[i].size() : widths[i]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string qualityName(const ScoreReport& report) {
  if (report.unpooled.ndcg) return fmt::format("nDCG@{}", report.top);
  return report.isEstimate ? "estimated overlap" : "overlap";
}

std::string sentenceOn(const CutQuality& cut, const ScoreReport& report) {
  std::string text =
      fmt::format("{} ({}), overlap {:.3f}", countOf(cut.vectors, "vector"), shareKept(cut, report), cut.overlap);
  if (!cut.ndcg) return text;
  return text + fmt::format(", nDCG {:.3f} against {:.3f} unpooled, a change of {}", *cut.ndcg, *report.unpooled.ndcg,
                            changeOf(cut, report));
}

std::string tableOf(const ScoreReport& report) {
  std::vector<Row> rows{{"cut", "vectors", "kept", "bytes", report.isEstimate ? "estimated overlap" : "overlap"}};
  if (report.unpooled.ndcg) rows[0].insert(rows[0].end(), {"recall", qualityName(report), "change (95% interval)"});
  rows.push_back(rowOf(report.unpooled, report));
  for (const CutQuality& cut : report.cuts) {
    if (rows.size() > 2 && (&cut - 1)->cut->kind != cut.cut->kind) rows.emplace_back();
    rows.push_back(rowOf(cut, report));
  }
  std::string text =
      aligned(rows) +
      fmt::format("\nOverlap is the share of the unpooled top {0} that is still in the top {0}.\n", report.top);
  if (report.unpooled.ndcg) {
    text += fmt::format("nDCG and recall at {} are means over the judged queries, {} of {}.\n", rankingDepth,
                        report.judged, report.rankings.queries);
  }
  return text;
}

}  // namespace coppice
