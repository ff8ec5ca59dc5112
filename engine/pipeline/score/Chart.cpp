#include "pipeline/score/Chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tree/CutText.h"

namespace coppice {
namespace {

constexpr double panelWidth = 440;
constexpr double chartHeight = 380;
/// The plot's edges within its panel.
constexpr double left = 56;
constexpr double right = 416;
constexpr double top = 40;
constexpr double bottom = 280;

struct Series {
  CutRule::Kind kind;
  const char* label;
  const char* colour;
};

/// Blue, vermilion and green, which colour-blind readers can tell apart.
constexpr std::array allSeries{Series{CutRule::Kind::PoolFactor, "pool factor (labelled)", "#0072b2"},
                               Series{CutRule::Kind::Height, "one height for all sets", "#d55e00"},
                               Series{CutRule::Kind::Clusters, "cluster count", "#009e73"}};

/// A cut's quality, and the range that the interval of its change allows.
struct Reading {
  double value;
  double low;
  double high;
};

std::string text(double x, double y, std::string_view anchor, std::string_view words, std::string_view style = "") {
  std::string escaped;
  for (const char letter : words) escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}"{}>{}</text>)"
                     "\n",
                     x, y, anchor, style, escaped);
}

std::string line(double x1, double y1, double x2, double y2, std::string_view style) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" {}/>)"
                     "\n",
                     x1, y1, x2, y2, style);
}

class Panel {
public:
  Panel(const ScoreReport& report, bool showsNdcg) : report_(report), showsNdcg_(showsNdcg) {
    low_ = high_ = readingOf(report.unpooled).value;
    for (const CutQuality& cut : report.cuts) {
      low_ = std::min(low_, readingOf(cut).low);
      high_ = std::max(high_, readingOf(cut).high);
      leastShare_ = std::min(leastShare_, 0.9 * shareOf(cut));
    }
    constexpr std::array steps{0.01, 0.02, 0.05, 0.1, 0.2};
    step_ = *std::ranges::find_if(steps, [&](double step) { return high_ - low_ <= 7 * step; });
    high_ = std::max(std::ceil(high_ / step_ - 1e-9), 1.0) * step_;
    low_ = std::min(std::floor(low_ / step_) * step_, high_ - step_);
  }

  [[nodiscard]] std::string drawn() const {
    std::string svg = text(left, top - 16, "start", title(), R"( font-size="14" font-weight="bold")") + axes();
    const double unpooled = yOf(readingOf(report_.unpooled).value);
    svg += line(left, unpooled, right, unpooled, R"(stroke="#555" stroke-dasharray="5 4")");
    svg += text(left + 4, unpooled - 4, "start", "unpooled", R"( fill="#555" font-size="10")");
    for (const Series& series : allSeries) svg += band(series);
    for (const Series& series : allSeries) svg += curve(series);
    return svg;
  }

private:
  [[nodiscard]] Reading readingOf(const CutQuality& cut) const {
    const double before = showsNdcg_ ? *report_.unpooled.ndcg : 1;
    const Interval change = showsNdcg_ ? cut.ndcgChange.value_or(Interval{}) : cut.overlapChange;
    return {showsNdcg_ ? *cut.ndcg : cut.overlap, std::max(before + change.low, 0.0),
            std::min(before + change.high, 1.0)};
  }

  [[nodiscard]] double shareOf(const CutQuality& cut) const {
    return static_cast<double>(cut.vectors) / static_cast<double>(report_.unpooled.vectors);
  }
  [[nodiscard]] double xOf(double share) const {
    return right - (right - left) * std::log(share) / std::log(leastShare_);
  }
  [[nodiscard]] double yOf(double value) const { return bottom - (bottom - top) * (value - low_) / (high_ - low_); }
  [[nodiscard]] std::string pointOf(const CutQuality& cut, double value) const {
    return fmt::format("{:.1f},{:.1f} ", xOf(shareOf(cut)), yOf(value));
  }

  [[nodiscard]] std::string title() const {
    if (showsNdcg_) return fmt::format("nDCG@{}", report_.top);
    return fmt::format("Overlap with the unpooled top {}{}", report_.top, report_.isEstimate ? " (estimate)" : "");
  }

  [[nodiscard]] std::string axes() const {
    constexpr std::string_view grid = R"(stroke="#e4e4e4")";
    std::string svg;
    for (std::int64_t i = std::lround(low_ / step_); i <= std::lround(high_ / step_); ++i) {
      const double value = static_cast<double>(i) * step_;
      svg += line(left, yOf(value), right, yOf(value), grid);
      svg += text(left - 6, yOf(value) + 4, "end", fmt::format("{:.2f}", value));
    }
    for (const double percent : {100.0, 50.0, 20.0, 10.0, 5.0, 2.0, 1.0, 0.1, 0.01}) {
      if (percent / 100 < leastShare_) break;
      svg += line(xOf(percent / 100), top, xOf(percent / 100), bottom, grid);
      svg += text(xOf(percent / 100), bottom + 16, "middle", fmt::format("{}%", percent));
    }
    return svg + text((left + right) / 2, bottom + 34, "middle", "vectors kept");
  }

  [[nodiscard]] std::string band(const Series& series) const {
    std::string points;
    for (const CutQuality* cut : cutsOfKind(report_, series.kind)) {
      points.insert(0, pointOf(*cut, readingOf(*cut).low)).append(pointOf(*cut, readingOf(*cut).high));
    }
    if (points.empty()) return {};
    // The outline shows a single cut's interval, which has no area.
    return fmt::format(R"(<polygon points="{0}" fill="{1}" stroke="{1}" opacity="0.14"/>)"
                       "\n",
                       points, series.colour);
  }

  [[nodiscard]] std::string curve(const Series& series) const {
    std::string points;
    std::string marks;
    for (const CutQuality* cut : cutsOfKind(report_, series.kind)) {
      const double value = readingOf(*cut).value;
      const double x = xOf(shareOf(*cut));
      points += pointOf(*cut, value);
      marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}: {:.3f}</title></circle>)"
                           "\n",
                           x, yOf(value), textOf(*cut->cut), value);
      if (series.kind != CutRule::Kind::PoolFactor) continue;
      marks += text(x + 3, yOf(value) + 15, "middle", fmt::format("{}", cut->cut->value), R"( font-size="10")");
    }
    if (points.empty()) return {};
    return fmt::format(R"(<g fill="{0}"><polyline points="{1}" fill="none" stroke="{0}" stroke-width="1.8"/>)"
                       "\n{2}</g>\n",
                       series.colour, points, marks);
  }

  const ScoreReport& report_;
  bool showsNdcg_;
  double leastShare_ = 0.04;
  double low_ = 0;
  double high_ = 1;
  double step_ = 0.1;
};

std::string legendOf(const ScoreReport& report, double y) {
  std::string svg;
  double x = left;
  for (const Series& series : allSeries) {
    if (cutsOfKind(report, series.kind).empty()) continue;
    svg += line(x, y - 4, x + 18, y - 4, fmt::format(R"(stroke="{}" stroke-width="3")", series.colour));
    svg += text(x + 24, y, "start", series.label);
    x += 180;
  }
  return svg;
}

}  // namespace

std::string chartOf(const ScoreReport& report, std::string_view caption) {
  const bool isJudged = report.unpooled.ndcg.has_value();
  std::string svg =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                  R"(font-family="sans-serif" font-size="12" fill="#222">)"
                  "\n"
                  R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
                  "\n",
                  isJudged ? 2 * panelWidth : panelWidth, chartHeight);
  if (isJudged) svg += Panel(report, true).drawn();
  svg +=
      fmt::format("<g transform=\"translate({})\">\n{}</g>\n", isJudged ? panelWidth : 0, Panel(report, false).drawn());
  svg += legendOf(report, bottom + 56);
  constexpr std::string_view small = R"( fill="#555" font-size="10")";
  svg += text(left, bottom + 75, "start", "Bands show the 95% interval of the change from unpooled.", small);
  return svg + text(left, bottom + 89, "start", caption, small) + "</svg>\n";
}

}  // namespace coppice
