// A report for a spreadsheet: its rows, under their members' names.
#include <fmt/core.h>

#include "common/text/text.hpp"
#include "tools/bench/report/formats.hpp"
#include "tools/bench/report/record.hpp"

namespace polymote::bench {
namespace {

struct Cell {
  std::string operator()(std::monostate /*nothing*/) const { return {}; }
  std::string operator()(const std::string& text) const { return csv_cell(text); }
  std::string operator()(const auto& number) const { return fmt::format("{}", number); }
};

}  // namespace

std::string as_csv(const Report& report) {
  std::string csv;
  for (const Member& member : record_of({}, {})) csv.append(member.name) += ',';
  csv.back() = '\n';
  for (const Group& group : report.groups) {
    for (const Row& row : group.rows) {
      for (const Member& member : record_of(group, row)) csv.append(std::visit(Cell(), member.value)) += ',';
      csv.back() = '\n';
    }
  }
  return csv;
}

}  // namespace polymote::bench
