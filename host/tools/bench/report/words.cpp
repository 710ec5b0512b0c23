#include "tools/bench/report/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text/text.hpp"
#include "tools/bench/sample.hpp"

namespace polymote::bench {
namespace {

std::string with_commas(double whole) {
  std::string digits = fmt::format("{:.0f}", whole);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string shown(std::string_view text, size_t limit) { return printable(decode_text(text), limit); }

std::string split_of(const Split& split) {
  return fmt::format("{:.0f}/{:.0f}/{:.0f}/{:.0f}", 100 * split.init, 100 * split.update, 100 * split.others,
                     100 * split.host);
}

std::string check_of(const Row& row) {
  if (!row.figures) return "FAILED";
  return std::string(row.check == Check::different ? "DIFFERENT" : name_of(row.check));
}

std::string change_of(const Row& row) {
  if (!row.change) return {};
  if (row.change->trend == Trend::steady) return "no change";
  return fmt::format("{:+.0f}% {}", 100 * row.change->share, name_of(row.change->trend));
}

struct Field {
  Table::Column column;
  std::string (*text)(const Row&);
};

template <auto text>
std::string measured(const Row& row) {
  return row.figures ? text(*row.figures) : "";
}

std::string ns_of(const Figures& f) { return figure(f.ns); }
std::string spread_of(const Figures& f) { return fmt::format("{:.0f}%", 100 * f.spread); }
std::string p99_of(const Figures& f) { return figure(f.p99_ms); }
std::string fit_of(const Figures& f) { return rounded(f.fit()); }
std::string shares_of(const Figures& f) { return split_of(f.split); }
std::string load_of(const Figures& f) { return fmt::format("{:.1f}", f.load_ms); }
std::string compile_of(const Figures& f) { return fmt::format("{:.1f}", f.compile_ms); }
std::string peak_of(const Figures& f) { return with_commas(f.peak_bytes / 1e6); }

std::vector<Field> fields() {
  return {{{"language", false}, language_of},
          {{"tier", false}, [](const Row& row) { return std::string(name_of(row.tier)); }},
          {{"precision", false}, [](const Row& row) { return std::string(name_of(row.precision)); }},
          {{"ns"}, measured<ns_of>},
          {{"spread"}, measured<spread_of>},
          {{"p99 ms"}, measured<p99_of>},
          {{"/native"}, [](const Row& row) { return row.over_native ? figure(*row.over_native) : ""; }},
          {{"in 2 ms"}, measured<fit_of>},
          {{"split %"}, measured<shares_of>},
          {{"load"}, measured<load_of>},
          {{"compile"}, measured<compile_of>},
          {{"MB"}, measured<peak_of>},
          {{"check", false}, check_of},
          {{"baseline", false}, change_of}};
}

/// Rows with the same thing to say share a line.
std::vector<std::string> footnotes_of(const Group& group) {
  std::vector<std::pair<std::string, std::string>> said;  // by whom, and what
  for (const Row& row : group.rows) {
    std::vector<std::string> texts = row.notes;
    if (!row.error.empty()) texts.push_back(row.error);
    for (const std::string& text : texts) {
      if (const auto same = std::ranges::find(said, text, [](const auto& one) { return one.second; });
          same != said.end()) {
        same->first += "; " + label_of(row);
      } else {
        said.emplace_back(label_of(row), text);
      }
    }
  }
  std::vector<std::string> lines;
  lines.reserve(said.size());
  for (const auto& [labels, text] : said) lines.push_back(labels + ": " + shown(text, 1000));
  return lines;
}

}  // namespace

std::string_view name_of(Precision precision) { return precision == Precision::fast ? "fast" : "exact"; }

std::string_view name_of(Check check) {
  return std::array{"unchecked", "identical", "close", "different"}.at(static_cast<size_t>(check));
}

std::string_view name_of(Trend trend) {
  return std::array{"steady", "faster", "slower"}.at(static_cast<size_t>(trend));
}

std::string figure(double value) {
  if (value >= 99.95) return with_commas(value);
  return fmt::format("{:.{}f}", value, value >= 9.995 ? 1 : value >= 0.1 ? 2 : 3);
}

std::string rounded(double count) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(std::max(count, 1.0))) - 2));
  return with_commas(std::round(count / unit) * unit);
}

std::string_view unit_of(const Group& group) { return group.objects ? "object" : "particle"; }

double count_of(const Group& group) {
  double most = 0;
  for (const Row& row : group.rows) most = std::max(most, row.figures ? row.figures->particles : 0);
  return most;
}

std::string title_of(const Group& group) {
  std::string title = shown(group.effect, 200);
  if (!group.about.empty()) title += " (" + group.about + ")";
  if (count_of(group) == 0) return title;
  const std::string count = rounded(count_of(group));
  return fmt::format("{}, {} {}{}", title, count, unit_of(group), count == "1" ? "" : "s");
}

std::string language_of(const Row& row) { return row.language.empty() ? "no script" : shown(row.language, 40); }

std::string label_of(const Row& row) {
  if (row.tier == Tier::native) return fmt::format("{}, {}", language_of(row), name_of(row.precision));
  return fmt::format("{}, {}, {}", language_of(row), name_of(row.tier), name_of(row.precision));
}

std::vector<std::string> circumstances_of(const Report& report) {
  const Machine& machine = report.machine;
  std::string software = "Polymote " + machine.polymote;
  for (const LanguageRuntime& runtime : machine.runtimes) software += ", " + shown(runtime.runtime, 80);
  software += report.interpolate ? "; with interpolation" : "; without interpolation";
  if (!report.port.empty()) software += "; the port has " + shown(report.port, 200);
  return {fmt::format("{}, {} of {} cores; {}; {}", shown(machine.processor, 80), report.threads, machine.cores,
                      shown(machine.system, 80), report.date),
          software};
}

Table table_of(const Group& group) {
  Table table{.cells = std::vector<std::vector<std::string>>(group.rows.size()), .footnotes = footnotes_of(group)};
  for (const Field& field : fields()) {
    if (std::ranges::all_of(group.rows, &std::string::empty, field.text)) continue;
    table.columns.push_back(field.column);
    for (size_t i = 0; i < group.rows.size(); ++i) table.cells[i].push_back(field.text(group.rows[i]));
  }
  return table;
}

std::vector<std::string> legend() {
  return {"ns: the median time for one particle (or object) in a whole step. p99: the 99th percentile of whole steps.",
          "split: init / update / other callbacks / host. load and compile are in ms; MB is the peak memory.",
          fmt::format("check: identical is bit for bit; close is {:.0f}% of the particles within {}.",
                      100 * close_share, tolerance)};
}

}  // namespace polymote::bench
