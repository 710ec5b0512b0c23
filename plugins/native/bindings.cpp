#include "bindings.hpp"

#include <polymote/script_engine.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace polymote::native {
namespace {

constexpr double missing_param = 0;
constexpr pm_function missing_function{.module = "", .name = "", .call = [](pm_context*, const pm_value*, pm_value*) {
                                         return "the host has no such function";
                                       }};

std::string text_of(const char* name) { return name != nullptr ? name : ""; }

std::string type_name(uint32_t type) {
  constexpr std::array names{"PM_FLOAT64", "PM_FLOAT32", "PM_INT64", "PM_BOOL"};
  return type < names.size() ? names.at(type) : "type " + std::to_string(type);
}

/// The index of the entry with this name. The error calls it `what`, and lists those that exist.
template <class Entry>
size_t index_of(const Entry* entries, size_t count, const char* name, const std::string& what) {
  std::string known;
  for (size_t index = 0; index < count; ++index) {
    if (entries[index].name == text_of(name)) return index;
    known += (index == 0 ? "" : ", ") + text_of(entries[index].name);
  }
  throw ScriptError("unknown " + what + " '" + text_of(name) + "'; there are " + (count == 0 ? "none" : known));
}

const double* find_param(const pm_environment& environment, const char* name) {
  const pm_global& params =
      environment.globals[index_of(environment.globals, environment.global_count, "params", "global")];
  const pm_record& record = environment.records[params.record];
  return static_cast<const double*>(params.columns[index_of(record.fields, record.field_count, name, "param")].data);
}

const pm_function* find_function(const pm_environment& environment, const char* module, const char* name,
                                 size_t argument_count) {
  std::string counts;
  for (const pm_function& function : std::span(environment.functions, environment.function_count)) {
    if (function.module != text_of(module) || function.name != text_of(name)) continue;
    if (function.parameter_count == argument_count) return &function;
    counts += (counts.empty() ? "" : " or ") + std::to_string(function.parameter_count);
  }
  const std::string full_name = "'" + text_of(module) + "." + text_of(name) + "'";
  if (counts.empty()) throw ScriptError("unknown function " + full_name + "; the modules are fx and math");
  throw ScriptError(full_name + " takes " + counts + " arguments, not " + std::to_string(argument_count));
}

}  // namespace

size_t find_callback(const pm_environment& environment, const char* name) {
  return index_of(environment.callbacks, environment.callback_count, name, "callback");
}

/// The caller may be C, so a failure is kept for later and never thrown through it.
template <class Result, class Find>
Result Lookup::answer(pm_native_lookup* lookup, Result stand_in, const Find& find) noexcept {
  auto& self = static_cast<Lookup&>(*lookup);
  try {
    return find(self);
  } catch (const std::exception& fault) {
    if (self.failure_.empty()) self.failure_ = fault.what();
    return stand_in;
  }
}

Lookup::Lookup(const pm_environment& environment) : pm_native_lookup{}, environment_(environment) {
  size = sizeof(pm_native_lookup);
  field = [](pm_native_lookup* lookup, const char* record, const char* name, uint32_t type) {
    return answer(lookup, size_t{0}, [&](Lookup& self) { return self.bind_field(record, name, type); });
  };
  param = [](pm_native_lookup* lookup, const char* name) {
    return answer(lookup, &missing_param, [&](Lookup& self) { return find_param(self.environment_, name); });
  };
  function = [](pm_native_lookup* lookup, const char* module, const char* name, size_t argument_count) {
    return answer(lookup, &missing_function,
                  [&](Lookup& self) { return find_function(self.environment_, module, name, argument_count); });
  };
}

size_t Lookup::bind_field(const char* record_name, const char* name, uint32_t type) {
  const size_t record_index = index_of(environment_.records, environment_.record_count, record_name, "record");
  const pm_record& record = environment_.records[record_index];
  const BoundField bound{record_index,
                         index_of(record.fields, record.field_count, name, text_of(record.name) + " field")};

  const uint32_t stored = record.fields[bound.field].type;
  if (stored != type) {
    throw ScriptError("the field '" + text_of(name) + "' is " + type_name(stored) + ", not " + type_name(type));
  }
  const auto index = static_cast<size_t>(std::ranges::find(fields_, bound) - fields_.begin());
  if (index == fields_.size()) fields_.push_back(bound);
  return index;
}

}  // namespace polymote::native
