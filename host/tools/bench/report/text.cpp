// A report for a terminal.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/bench/report/formats.hpp"
#include "tools/bench/report/words.hpp"

namespace polymote::bench {
namespace {

std::string lay_out(const Table& table) {
  std::vector<std::vector<std::string>> lines(1);
  for (const Table::Column& column : table.columns) lines.front().push_back(column.heading);
  lines.insert(lines.end(), table.cells.begin(), table.cells.end());
  std::vector<size_t> widths(table.columns.size());
  for (const auto& cells : lines) {
    for (size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }

  std::string text;
  for (const auto& cells : lines) {
    for (size_t i = 0; i < cells.size(); ++i) {
      text += table.columns[i].numeric ? fmt::format("{:>{}}  ", cells[i], widths[i])
                                       : fmt::format("{:<{}}  ", cells[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  for (const std::string& footnote : table.footnotes) text += "* " + footnote + '\n';
  return text;
}

}  // namespace

std::string as_text(const Report& report) {
  std::string text = fmt::format("{}\n", fmt::join(circumstances_of(report), "\n"));
  for (const Group& group : report.groups) text += fmt::format("\n{}\n{}", title_of(group), lay_out(table_of(group)));
  return text + fmt::format("\n{}\n", fmt::join(legend(), "\n"));
}

}  // namespace polymote::bench
