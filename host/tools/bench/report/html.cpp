// A report as a page, with its charts in SVG.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "common/text/text.hpp"
#include "tools/bench/report/formats.hpp"
#include "tools/bench/report/tables.hpp"

namespace polymote::bench {
namespace {

constexpr std::string_view opening = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Polymote benchmark</title>
<style>
:root { color-scheme: light dark; --ink: #1c2128; --quiet: #59636e; --rule: #d8dee4; --paper: #fff; --bad: #b3261e; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --quiet: #9aa4af; --rule: #343b44; --paper: #10141a; --bad: #ff8a80; }
}
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif;
  color: var(--ink); background: var(--paper); overflow-wrap: break-word; }
h2 { margin: 2.5rem 0 0.25rem; font-size: 1.25rem; }
p { margin: 0.25rem 0; }
figure { margin: 0 0 1rem; }
figure, .table { overflow-x: auto; }
figcaption { margin-bottom: 0.5rem; }
figcaption, .quiet { color: var(--quiet); fill: var(--quiet); }
.warning { margin: 0.75rem 0; padding: 0.25rem 0.75rem; border-left: 4px solid #e69f00; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: 0.15rem 0.4rem; border-bottom: 1px solid var(--rule); text-align: left; }
.number { text-align: right; }
.bad { color: var(--bad); }
svg { display: block; min-width: 44rem; font-size: 13px; fill: var(--ink); }
.end { text-anchor: end; }
.middle { text-anchor: middle; }
.grid { stroke: var(--rule); }
.curve { fill: none; stroke: currentColor; stroke-width: 2; }
rect, circle { fill: currentColor; }
.vector, .auto { stroke-dasharray: 7 4; }
.interpreted { stroke-dasharray: 2 3; }
.fast { opacity: 0.6; }
.wrong { fill-opacity: 0.15; stroke: var(--bad); }
</style>
</head>
<body>
<h1>Polymote benchmark</h1>
)";

/// For an element's content, or an attribute in double quotes.
std::string escaped(std::string_view text) {
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;"};
  std::string safe;
  for (const char byte : decode_text(text)) {
    const size_t index = std::string_view("&<>\"").find(byte);
    index < entities.size() ? safe += entities[index] : safe += byte;
  }
  return safe;
}

std::string element(std::string_view tag, std::string_view style, std::string_view text) {
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     escaped(text));
}

std::string paragraphs(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html += element("p", "quiet", line);
  return html;
}

std::string svg_text(double x, double y, std::string_view style, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, style, escaped(text));
}

std::string chart(double height, std::string_view caption, std::string_view content) {
  return fmt::format(R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 960 {1}" role="img" aria-label="{0}">)"
                     "{2}</svg></figure>\n",
                     escaped(caption), height, content);
}

/// Gives each language one colour in all the charts of a page.
struct Palette {
  std::string_view color_of(const Row& row) {
    // Okabe and Ito's, which stay apart for most colour-blind readers.
    constexpr std::array colors{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
    if (row.tier == Tier::native) return "#808891";
    return colors[indices.try_emplace(row.language, indices.size()).first->second % colors.size()];
  }

  std::map<std::string, size_t> indices;
};

/// How many particles fit in the budget, with the best row first.
std::string bar_chart(const Group& group, Palette& palette) {
  constexpr double left = 230, longest = 560, pitch = 21;
  std::multimap<double, const Row*> rows;
  for (const Row& row : group.rows) {
    if (row.figures) rows.emplace(row.figures->ns, &row);
  }
  std::string svg;
  double top = 0;
  for (const auto& [ns, row] : rows) {
    const double length = std::max(1.0, longest * rows.begin()->first / ns);
    svg += svg_text(left - 8, top + 14, "end", label_of(*row));
    svg += fmt::format(R"(<rect x="{}" y="{}" width="{:.1f}" height="15" color="{}" class="{}{}"/>)", left, top + 2,
                       length, palette.color_of(*row), name_of(row->precision), row->sound() ? "" : " wrong");
    svg += svg_text(
        left + length + 8, top + 14, "quiet",
        fmt::format("{} ({} ns){}", rounded(row->figures->fit()), figure(ns), row->sound() ? "" : ", differs"));
    top += pitch;
  }
  const std::string caption = fmt::format("How many {}s fit in {} ms. Longer is better.", unit_of(group), budget_ms);
  return rows.empty() ? "" : chart(top, caption, svg);
}

/// From `low` to `high` in the data, and from `from` to `to` in the picture.
struct LogScale {
  double operator()(double value) const { return std::lerp(from, to, std::log(value / low) / std::log(high / low)); }

  /// Powers of ten; over a short range, twice and five times each as well.
  std::vector<double> ticks() const {
    std::vector<double> values;
    for (double power = std::pow(10, std::floor(std::log10(low))); power <= high; power *= 10) {
      for (const double step : {1, 2, 5}) {
        if (step * power >= low && step * power <= high && (step == 1 || high < 300 * low))
          values.push_back(step * power);
      }
    }
    return values;
  }

  void include(double value) {
    low = std::min(low, value / 1.3);
    high = std::max(high, value * 1.3);
  }

  double from;
  double to;
  double low = INFINITY;
  double high = 0;
};

/// Time against the number of particles, for one effect's rows in one precision.
std::string scaling_chart(std::span<const Group> sizes, Precision precision, Palette& palette) {
  LogScale x{60, 680};
  LogScale y{330, 10};
  std::map<std::string, std::vector<const Row*>> curves;
  for (const Group& group : sizes) {
    for (const Row& row : group.rows) {
      if (!row.figures || row.precision != precision) continue;
      curves[label_of(row)].push_back(&row);
      x.include(row.figures->particles);
      y.include(row.figures->ns);
    }
  }
  if (curves.empty()) return {};

  std::string svg = svg_text((x.from + x.to) / 2, y.from + 38, "middle quiet", "particles");
  for (const double tick : x.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", x(tick), y.from, y.to);
    svg += svg_text(x(tick), y.from + 18, "middle quiet", rounded(tick));
  }
  for (const double tick : y.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", x.from, y(tick), x.to);
    svg += svg_text(x.from - 8, y(tick) + 4, "end quiet", tick < 1 ? fmt::format("{:g}", tick) : rounded(tick));
  }
  // The key is in the order in which the curves end.
  std::multimap<double, std::string, std::greater<>> labels;
  for (const auto& [label, rows] : curves) labels.emplace(rows.back()->figures->ns, label);
  double line = y.to + 10;
  for (const auto& [last_ns, label] : labels) {
    const Row& first = *curves[label].front();
    std::string points;
    svg += fmt::format(R"(<g color="{}">)", palette.color_of(first));
    for (const Row* row : curves[label]) {
      const double particles = row->figures->particles, ns = row->figures->ns;
      points += fmt::format("{:.1f},{:.1f} ", x(particles), y(ns));
      svg +=
          fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" class="{}"><title>{}: {} ns at {}</title></circle>)",
                      x(particles), y(ns), row->sound() ? "" : "wrong", escaped(label), figure(ns), rounded(particles));
    }
    svg += fmt::format(R"(<g class="curve {}"><polyline points="{}"/><path d="M{} {}h36"/></g></g>)",
                       name_of(first.tier), points, x.to + 24, line);
    svg += svg_text(x.to + 68, line + 4, "", label);
    line += 22;
  }
  constexpr const char* caption =
      "Nanoseconds a particle, in {} precision. Lower is better, and both scales are logarithmic.";
  return chart(std::max(line, y.from + 46), fmt::format(caption, name_of(precision)), svg);
}

std::string table_for(const Group& group) {
  const std::vector<Column> columns = columns_of(group);
  std::string html = "<div class=\"table\"><table>\n";
  for (size_t line = 0; line <= group.rows.size(); ++line) {
    html += line == 0 || group.rows[line - 1].sound() ? "<tr>" : R"(<tr class="bad">)";
    for (const auto& [cells, numeric] : columns)
      html += element(line == 0 ? "th" : "td", numeric ? "number" : "", cells[line]);
    html += "</tr>\n";
  }
  return html + "</table></div>\n" + paragraphs(footnotes_of(group));
}

}  // namespace

std::string as_html(const Report& report) {
  std::string html = std::string(opening) + paragraphs(preamble_of(report));
  for (const std::string& warning : report.warnings) html += element("p", "warning", "Warning: " + warning + ".");
  Palette palette;
  for (std::span<const Group> rest = report.groups; !rest.empty();) {
    const auto is_other = [&](const Group& group) { return group.effect != rest.front().effect; };
    const std::span sizes(rest.begin(), std::ranges::find_if(rest, is_other));
    if (sizes.size() > 1) {
      html += element("h2", "", printable(sizes.front().effect, 200) + ", by the number of particles");
      for (const Precision precision : {Precision::exact, Precision::fast})
        html += scaling_chart(sizes, precision, palette);
    }
    for (const Group& group : sizes)
      html += element("h2", "", title_of(group)) + bar_chart(group, palette) + table_for(group);
    rest = rest.subspan(sizes.size());
  }
  return html + element("h2", "", "Reading the tables") + paragraphs(legend_of(report)) + "</body>\n</html>\n";
}

}  // namespace polymote::bench
