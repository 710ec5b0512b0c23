// A row as programs read it, the same in JSON and in CSV.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "tools/bench/results.hpp"

namespace polymote::bench {

struct Member {
  std::string_view name;
  std::variant<std::monostate, std::string, uint64_t, double> value;
};

/// Every row has the same members, in the same order.
std::vector<Member> record_of(const Group& group, const Row& row);

}  // namespace polymote::bench
