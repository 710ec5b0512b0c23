// All the functions that one host's emitters can call: its own, and then those of the embedding program.
#pragma once

#include <polymote/plugin_abi.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace polymote {

namespace compiler {
struct Intrinsic;
}

inline constexpr size_t max_external_functions = 256;

/// A function of the embedding program's, from numbers to numbers. Scripts find it in the module `game`.
struct ExternalFunction {
  std::string name;
  size_t parameter_count = 0;  // up to PM_MAX_VALUES, as are the results
  size_t result_count = 0;
  /// Gives null, or a message to raise in the script.
  std::function<const char*(const double* arguments, double* results)> call;
};

class FunctionTable {
 public:
  /// The external functions must be within their limits, and outlive the table.
  explicit FunctionTable(std::span<const ExternalFunction> external = {});
  FunctionTable(const FunctionTable&) = delete;
  FunctionTable& operator=(const FunctionTable&) = delete;
  ~FunctionTable();

  /// A table with no external functions.
  static const FunctionTable& plain();

  std::span<const pm_function> functions() const { return functions_; }
  std::span<const uint32_t> flags() const { return flags_; }
  std::span<const compiler::Intrinsic> intrinsics() const;

 private:
  std::vector<pm_function> functions_;
  std::vector<uint32_t> flags_;
  std::vector<compiler::Intrinsic> intrinsics_;
};

}  // namespace polymote
