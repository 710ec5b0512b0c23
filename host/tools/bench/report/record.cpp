#include "tools/bench/report/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "common/text/text.hpp"
#include "tools/bench/report/words.hpp"

namespace polymote::bench {
namespace {

using Value = decltype(Member::value);

Value text(std::string_view own) { return own.empty() ? Value() : decode_text(own); }

/// More digits would claim more than was measured.
Value number(std::optional<double> value) {
  if (!value) return {};
  const std::string digits = fmt::format("{:.4g}", *value);
  std::from_chars(digits.data(), digits.data() + digits.size(), *value);
  return *value;
}

}  // namespace

std::vector<Member> record_of(const Group& group, const Row& row) {
  const Figures figures = row.figures.value_or(Figures{.ns = 1});
  const auto real = [&](double value) { return row.figures ? number(value) : Value(); };
  const auto whole = [&](auto value) {
    return row.figures ? Value(static_cast<uint64_t>(std::llround(value))) : Value();
  };
  return {{"effect", text(group.effect)},
          {"language", text(row.language)},
          {"tier", text(name_of(row.tier))},
          {"precision", text(name_of(row.precision))},
          {"particles", whole(figures.particles)},
          {"ns_per_particle", real(figures.ns)},
          {"spread", real(figures.spread)},
          {"p99_step_ms", real(figures.p99_ms)},
          {"over_native", number(row.over_native)},
          {"particles_in_2_ms", whole(figures.fit())},
          {"init_share", real(figures.split.init)},
          {"update_share", real(figures.split.update)},
          {"other_callbacks_share", real(figures.split.others)},
          {"host_share", real(figures.split.host)},
          {"load_ms", real(figures.load_ms)},
          {"compile_ms", real(figures.compile_ms)},
          {"peak_bytes", whole(figures.peak_bytes)},
          {"unit", text(unit_of(group))},
          {"rounds", whole(figures.rounds)},
          {"steps", whole(figures.steps)},
          {"check", text(name_of(row.check))},
          {"reference", text(group.reference)},
          {"change", row.change ? number(row.change->share) : Value()},
          {"trend", row.change ? text(name_of(row.change->trend)) : Value()},
          {"note", text(fmt::format("{}", fmt::join(row.notes, "; ")))},
          {"error", text(row.error)}};
}

}  // namespace polymote::bench
