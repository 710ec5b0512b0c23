// Hints about what a script's code assigns and defines, from one pass over the bytecode of its files.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "bytecode/bytecode.hpp"

namespace polymote::lua {

class CodeHints {
 public:
  /// Adds a file's top-level function. The script's own comes first.
  void add(const Prototype& function);

  /// Whether a function, as opposed to top-level code, assigns a global, an upvalue or a field of this name.
  bool assigns(std::string_view name) const { return assigned_.contains(name); }
  /// Whether a function changes a table that it did not make, under keys that are not plain names.
  bool assigns_elements() const { return assigns_elements_; }
  /// The line of the script's last assignment to this global at its top level, or 0.
  int line_of_global(std::string_view name) const;
  /// The line of such a function at the script's top level, or 0.
  int line_of_local_function(const std::string& name, size_t parameter_count) const;
  /// The lines of the local functions at the script's top level, by name and number of parameters.
  const auto& local_functions() const { return local_function_lines_; }
  bool sets_metatables() const { return sets_metatables_; }

 private:
  void add_definitions(const Prototype& script);
  void add_assignments(const Prototype& function);

  std::set<std::string, std::less<>> assigned_;
  std::map<std::string, int, std::less<>> global_lines_;
  std::map<std::pair<std::string, size_t>, int> local_function_lines_;
  bool empty_ = true;
  bool assigns_elements_ = false;
  bool sets_metatables_ = false;
};

}  // namespace polymote::lua
