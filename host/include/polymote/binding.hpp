// Optional helpers for a plugin in C++: cells of any type, records by field name, and overloads by argument count.
// They throw ScriptError with a message for the script's author. The plugin adds the line.
#pragma once

#include <polymote/script_engine.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace polymote {

/// A row of a column. Both float types come as `number`, and PM_INT64 and PM_BOOL as `integer`.
inline pm_value read_cell(const pm_column& column, uint32_t type, size_t row) noexcept {
  switch (type) {
    case PM_FLOAT32: return {.number = cell<float>(column, row)};
    case PM_INT64: return {.integer = cell<int64_t>(column, row)};
    case PM_BOOL: return {.integer = cell<uint8_t>(column, row)};
    default: return {.number = cell<double>(column, row)};
  }
}

inline void write_cell(const pm_column& column, uint32_t type, size_t row, pm_value value) noexcept {
  switch (type) {
    case PM_FLOAT32: cell<float>(column, row) = static_cast<float>(value.number); break;
    case PM_INT64: cell<int64_t>(column, row) = value.integer; break;
    case PM_BOOL: cell<uint8_t>(column, row) = value.integer != 0 ? 1 : 0; break;
    default: cell<double>(column, row) = value.number;
  }
}

/// One row of a record, as a script is to see it. A value that is set goes to its column at once, which is all that
/// PM_FUNCTION_READS_RECORDS asks, and reads back unrounded until the next `open`.
class RecordRow {
 public:
  explicit RecordRow(const pm_record& type) : type_(&type) {
    for (const pm_field& field : std::span(type.fields, type.field_count)) fields_[field.name] = &field;
  }

  /// `columns` has one for each field.
  void open(const pm_column* columns, size_t row) {
    assigned_.assign(type_->field_count, std::nullopt);
    columns_ = columns;
    row_ = row;
  }

  /// Until the next `open`, `get` and `set` throw. For a record that a script has kept past its callback.
  void close() noexcept { columns_ = nullptr; }

  /// Throws if the record has none of that name.
  const pm_field& field(std::string_view name) const {
    if (const auto found = fields_.find(name); found != fields_.end()) return *found->second;
    std::string known;
    for (const pm_field& other : std::span(type_->fields, type_->field_count)) {
      known.append(known.empty() ? "; it has " : ", ") += other.name;
    }
    throw ScriptError(std::string(type_->name) + " has no field '" + std::string(name) + "'" + known);
  }

  pm_value get(const pm_field& field) const {
    const size_t index = index_of(field);
    return assigned_[index] ? *assigned_[index] : read_cell(columns_[index], field.type, row_);
  }

  /// Throws if the field is read-only.
  void set(const pm_field& field, pm_value value) {
    const size_t index = index_of(field);
    if ((field.flags & PM_FIELD_READ_ONLY) != 0) {
      throw ScriptError(std::string(type_->name) + "'s field '" + field.name + "' is read-only");
    }
    assigned_[index] = value;
    write_cell(columns_[index], field.type, row_, value);
  }

 private:
  size_t index_of(const pm_field& field) const {
    if (columns_ != nullptr) return static_cast<size_t>(&field - type_->fields);
    throw ScriptError(std::string("this ") + type_->name +
                      " is valid only during its callback; keep copies of its fields");
  }

  const pm_record* type_;
  std::unordered_map<std::string_view, const pm_field*> fields_;
  const pm_column* columns_ = nullptr;
  size_t row_ = 0;
  std::vector<std::optional<pm_value>> assigned_;
};

/// The host functions that share a module and a name: one function, to a script.
struct Overloads {
  std::string module;
  std::string name;
  std::vector<const pm_function*> forms;  // at least one

  /// Throws if no form takes so many.
  const pm_function& choose(size_t argument_count) const {
    const auto found = std::ranges::find(forms, argument_count, &pm_function::parameter_count);
    if (found != forms.end()) return **found;
    std::string usage;
    for (const pm_function* form : forms) {
      usage.append(usage.empty() ? "" : " or ").append(module).append(".").append(name) += '(';
      for (size_t i = 0; i < form->parameter_count; ++i) usage.append(i > 0 ? ", " : "") += form->parameters[i].name;
      usage += ')';
    }
    throw ScriptError("wrong number of arguments (" + std::to_string(argument_count) + "); call " + usage);
  }
};

/// All the environment's functions, in its order.
inline std::vector<Overloads> overloads_of(const pm_environment& environment) {
  std::vector<Overloads> all;
  for (const pm_function& function : std::span(environment.functions, environment.function_count)) {
    const auto same = std::ranges::find_if(
        all, [&](const Overloads& known) { return known.name == function.name && known.module == function.module; });
    (same != all.end() ? *same : all.emplace_back(Overloads{function.module, function.name, {}}))
        .forms.push_back(&function);
  }
  return all;
}

}  // namespace polymote
