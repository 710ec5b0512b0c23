// A compiled script, with an engine of its own so that it shares no state with any other.
#pragma once

#include <polymote/plugin_abi.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bindings.hpp"
#include "vm/compiler_trap.hpp"
#include "vm/errors.hpp"
#include "vm/limiter.hpp"
#include "vm/runtime.hpp"

namespace polymote::angelscript {

class Program {
 public:
  /// Compiles the script and initialises its global variables. Throws ScriptError.
  Program(const std::string& path, const pm_environment& environment, pm_context& host);
  ~Program();

  asIScriptEngine& engine() const { return *engine_; }
  asIScriptModule& module() const { return *module_; }
  asIScriptContext& context() const { return *context_; }
  Limiter& limiter() { return *limiter_; }
  Bindings& bindings() { return *bindings_; }
  const Bindings& bindings() const { return *bindings_; }

  /// The script's function for each of the environment's callbacks, or null.
  const std::vector<asIScriptFunction*>& callbacks() const { return callbacks_; }
  /// All that have bytecode: methods, lambdas and the initialisers of global variables too.
  const std::vector<asIScriptFunction*>& functions() const { return functions_; }
  /// A hash of the names and text of all its files.
  uint64_t hash() const { return hash_; }
  /// Whether it has a `try` anywhere.
  bool catches() const { return catches_; }
  bool has_destructors() const { return has_destructors_; }

  /// Runs what the context has been prepared for. Throws ScriptError.
  void execute() {
    if (context_->Execute() != asEXECUTION_FINISHED) fail();
  }

 private:
  [[noreturn]] void fail();
  void compile(const std::string& path, const pm_environment& environment, pm_context& host);
  bool build(const std::vector<Source>& sources, const std::vector<std::string>& texts);
  void list_functions();
  asIScriptFunction* find_callback(const pm_callback& callback) const;
  bool accepts(const asIScriptFunction& function, const pm_callback& callback) const;

  CompilerTrap trap_;
  // The engine runs destructors as it shuts down, so what they can reach comes before it.
  std::optional<Bindings> bindings_;
  ExceptionWatch exceptions_;
  Owned<asIScriptEngine> engine_;
  std::optional<Limiter> limiter_;  // once it has compiled
  asIScriptContext* context_ = nullptr;
  asIScriptModule* module_ = nullptr;
  std::vector<asIScriptFunction*> callbacks_;
  std::vector<asIScriptFunction*> functions_;
  uint64_t hash_ = 0;
  bool catches_ = false;
  bool has_destructors_ = false;
};

}  // namespace polymote::angelscript
