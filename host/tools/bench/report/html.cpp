// A report as a page.
#include <fmt/core.h>

#include <algorithm>

#include "tools/bench/report/charts.hpp"
#include "tools/bench/report/formats.hpp"
#include "tools/bench/report/markup.hpp"
#include "tools/bench/report/words.hpp"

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
.curve { fill: none; stroke-width: 2; }
.vector, .auto { stroke-dasharray: 7 4; }
.interpreted { stroke-dasharray: 2 3; }
.fast { opacity: 0.6; }
.wrong { fill-opacity: 0.15; stroke: var(--bad); }
</style>
</head>
<body>
<h1>Polymote benchmark</h1>
)";

std::string paragraphs(const std::vector<std::string>& lines, std::string_view style) {
  std::string html;
  for (const std::string& line : lines) html += fmt::format("<p class=\"{}\">{}</p>\n", style, escaped(line));
  return html;
}

std::string table_for(const Group& group) {
  const Table table = table_of(group);
  const auto cell = [&](std::string_view tag, size_t column, std::string_view text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, table.columns[column].numeric ? R"( class="number")" : "",
                       escaped(text));
  };
  std::string html = "<div class=\"table\"><table>\n<tr>";
  for (size_t i = 0; i < table.columns.size(); ++i) html += cell("th", i, table.columns[i].heading);
  html += "</tr>\n";
  for (size_t row = 0; row < table.cells.size(); ++row) {
    html += group.rows[row].sound() ? "<tr>" : R"(<tr class="bad">)";
    for (size_t i = 0; i < table.columns.size(); ++i) html += cell("td", i, table.cells[row][i]);
    html += "</tr>\n";
  }
  return html + "</table></div>\n" + paragraphs(table.footnotes, "quiet");
}

/// One effect, at each of its sizes.
std::string section_for(std::span<const Group> sizes, const Palette& palette) {
  std::string html;
  if (sizes.size() > 1) {
    html += fmt::format("<h2>{}, by the number of particles</h2>\n", escaped(printable(sizes.front().effect, 200)));
    for (const Precision precision : {Precision::exact, Precision::fast})
      html += scaling_chart(sizes, precision, palette);
  }
  for (const Group& group : sizes) {
    html += fmt::format("<h2>{}</h2>\n{}{}", escaped(title_of(group)), bar_chart(group, palette), table_for(group));
  }
  return html;
}

}  // namespace

std::string as_html(const Report& report) {
  std::string html(opening);
  html += paragraphs(circumstances_of(report), "quiet");
  for (const std::string& warning : report.warnings) html += paragraphs({"Warning: " + warning + "."}, "warning");
  const Palette palette(report);
  for (auto first = report.groups.begin(); first != report.groups.end();) {
    const auto end =
        std::find_if(first, report.groups.end(), [&](const Group& group) { return group.effect != first->effect; });
    html += section_for({first, end}, palette);
    first = end;
  }
  return html + "<h2>Reading the tables</h2>\n" + paragraphs(legend(), "quiet") + "</body>\n</html>\n";
}

}  // namespace polymote::bench
