// A report's figures as people read them, the same in the terminal and on the page.
#pragma once

#include <string>
#include <vector>

#include "tools/bench/results.hpp"

namespace polymote::bench {

std::string_view name_of(Precision precision);
std::string_view name_of(Check check);
std::string_view name_of(Trend trend);

/// Three digits or all the whole ones, with commas: "1.45", "263", "1,001".
std::string figure(double value);
/// Three digits, with commas: "7,630", "1,380,000".
std::string rounded(double count);

/// "particle", or "object".
std::string_view unit_of(const Group& group);
/// The average of the row that had most.
double count_of(const Group& group);
/// "bounce (light arithmetic), 100,000 particles".
std::string title_of(const Group& group);
std::string language_of(const Row& row);
/// "lua, jit, exact".
std::string label_of(const Row& row);

/// A line each on the machine and the runtimes.
std::vector<std::string> circumstances_of(const Report& report);

struct Table {
  struct Column {
    std::string heading;
    bool numeric = true;
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> cells;  // for each row of the group
  std::vector<std::string> footnotes;           // errors and notes
};

/// It has no column that would be empty.
Table table_of(const Group& group);

/// What the headings mean, a sentence each.
std::vector<std::string> legend();

}  // namespace polymote::bench
