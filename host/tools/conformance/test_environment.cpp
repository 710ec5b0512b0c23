#include "tools/conformance/test_environment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/script/host_functions.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

using compiler::Intrinsic;
using Expressions = std::vector<compiler::Expression>;

constexpr pm_field gain_field{"gain", "A number that the host changes.", PM_FLOAT64, PM_FIELD_READ_ONLY};

constexpr std::array<pm_parameter, 2> x_y{{{"x", PM_FLOAT64, 0}, {"y", PM_FLOAT64, 0}}};
constexpr std::array<pm_parameter, 3> word_count_flag{
    {{"word", PM_STRING, 0}, {"count", PM_INT64, 0}, {"flag", PM_BOOL, 0}}};
constexpr const pm_parameter* count = &word_count_flag[1];
constexpr const pm_parameter* flag = &word_count_flag[2];

const char* probe_one(pm_context* context, const pm_value* arguments, pm_value* results) {
  HostCall call{.numbers = {arguments[0].number}, .result = probe_of(arguments[0].number)};
  return Script::of(context).receive(call, results);
}

const char* probe_two(pm_context* context, const pm_value* arguments, pm_value* results) {
  HostCall call{.numbers = {arguments[0].number, arguments[1].number},
                .result = probe_of(arguments[0].number, arguments[1].number)};
  return Script::of(context).receive(call, results);
}

const char* split(pm_context* /*context*/, const pm_value* arguments, pm_value* results) {
  results[0].number = arguments[0].number * 2;
  results[1].number = -arguments[0].number;
  return nullptr;
}

const char* judge(pm_context* context, const pm_value* arguments, pm_value* results) {
  HostCall call{.word = arguments[0].string,
                .numbers = {static_cast<double>(arguments[1].integer), static_cast<double>(arguments[2].integer)}};
  const char* const refusal = Script::of(context).receive(call, results);
  results[0].integer = arguments[2].integer == 0 ? 1 : 0;
  return refusal;
}

const char* successor(pm_context* /*context*/, const pm_value* arguments, pm_value* results) {
  results[0].integer = static_cast<int64_t>(static_cast<uint64_t>(arguments[0].integer) + 1);
  return nullptr;
}

const char* draw(pm_context* context, const pm_value* /*arguments*/, pm_value* results) {
  results[0].number = random_of(context->row);
  return nullptr;
}

const char* call_false_sin(pm_context* /*context*/, const pm_value* arguments, pm_value* results) {
  results[0].number = false_sin(arguments[0].number);
  return nullptr;
}

const char* call_false_atan2(pm_context* /*context*/, const pm_value* arguments, pm_value* results) {
  results[0].number = false_atan2(arguments[0].number, arguments[1].number);
  return nullptr;
}

bool lacks(const Variation& variation, std::string_view name) {
  return std::ranges::find(variation.without, name) != variation.without.end();
}

std::vector<pm_field> fields_for(const Variation& variation) {
  std::vector<pm_field> fields{{"u", "An input.", variation.u, 0},
                               {"v", "An output.", variation.v, 0},
                               {"w", "An output.", variation.w, 0},
                               {"n", "An integer.", PM_INT64, 0},
                               {"on", "A boolean.", PM_BOOL, 0}};
  std::erase_if(fields, [&](const pm_field& field) { return lacks(variation, field.name); });
  for (pm_field& field : fields) {
    if (field.name == variation.read_only) field.flags = PM_FIELD_READ_ONLY;
  }
  return fields;
}

}  // namespace

TestEnvironment::TestEnvironment(const Variation& variation) : fields_(fields_for(variation)) {
  const uint32_t cell = variation.reversed ? 1 : 0;
  records_[cell] = {"Cell", "A row of the suite's.", fields_.data(), fields_.size()};
  records_[1 - cell] = {"Tuning", "The suite's settings.", &gain_field, 1};
  tuning_ = {"tuning", &gain_column_, 1 - cell};
  offset_ = {"lab", "OFFSET", variation.offset};

  parameters_ = {{{"c", PM_RECORD, cell}, {"k", PM_FLOAT64, 0}, {"a", PM_RECORD, cell}, {"b", PM_RECORD, cell}}};
  callbacks_ = {{"start", "Takes nothing.", nullptr, 0},
                {"step", "Takes a cell and a number.", parameters_.data(), 2},
                {"tune", "Takes a number.", &parameters_[1], 1},
                {"pair", "Takes a number and two cells.", &parameters_[1], 3}};
  add_functions(variation);

  if (variation.reversed) {
    const auto reverse = [](auto&... lists) { (std::ranges::reverse(lists), ...); };
    reverse(fields_, callbacks_, functions_, flags_, intrinsics_);
  }
  padded_.table = {variation.newer_host ? sizeof(padded_) : sizeof(pm_environment),
                   records_.data(),
                   records_.size(),
                   &tuning_,
                   1,
                   functions_.data(),
                   functions_.size(),
                   &offset_,
                   1,
                   callbacks_.data(),
                   callbacks_.size(),
                   flags_.data()};
}

TestEnvironment::~TestEnvironment() = default;

void TestEnvironment::add_functions(const Variation& variation) {
  const auto add = [&](const pm_function& function, Intrinsic intrinsic = {}, uint32_t flags = 0) {
    if (lacks(variation, fmt::format("{}/{}", function.name, function.parameter_count))) return;
    functions_.push_back(function);
    intrinsics_.push_back(intrinsic);
    flags_.push_back(flags);
  };
  add({"lab", "probe", "Shows the suite a number.", x_y.data(), 1, x_y.data(), 1, probe_one},
      {[](const Intrinsic::Call& call) { return Expressions{probe_of(call.arguments[0])}; }});
  add({"lab", "probe", "Shows the suite two numbers, and the cell.", x_y.data(), 2, x_y.data(), 1, probe_two},
      {[](const Intrinsic::Call& call) { return Expressions{probe_of(call.arguments[0], call.arguments[1])}; }},
      PM_FUNCTION_READS_RECORDS);
  add({"lab", "split", "Twice x, and minus x.", x_y.data(), 1, x_y.data(), 2, split}, {[](const Intrinsic::Call& call) {
        return Expressions{call.arguments[0] * 2.0, -call.arguments[0]};
      }});
  add({"lab", "judge", "The opposite of the flag.", word_count_flag.data(), 3, flag, 1, judge});
  add({"lab", "successor", "The next integer.", count, 1, count, 1, successor});

  for (size_t i = 0; i < host_functions().size(); ++i) {
    pm_function function = host_functions()[i];
    const std::string_view name = function.name;
    if (function.module != std::string_view("math")) continue;
    if (name == "random") function.call = draw;
    if (variation.false_maths && name == "sin") function.call = call_false_sin;
    if (variation.false_maths && name == "atan2") function.call = call_false_atan2;
    add(function, function.call == host_functions()[i].call ? host_intrinsics()[i] : Intrinsic{});
  }
}

size_t TestEnvironment::callback(std::string_view name) const {
  return static_cast<size_t>(std::ranges::find(callbacks_, name, &pm_callback::name) - callbacks_.begin());
}

std::span<const Intrinsic> TestEnvironment::intrinsics() const { return intrinsics_; }

}  // namespace polymote::conformance
