// The header-only C++ SDK for language plugins: subclass IScriptEngine and IScript, then use POLYMOTE_PLUGIN.
// plugin_abi.h gives the rules for threads and lifetimes.
#pragma once

#include <polymote/plugin_abi.h>

#include <cstddef>
#include <cstdio>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace polymote {

/// A fault in a script. Throw it from `load` or `call`, and the host shows it to the user.
class ScriptError : public std::runtime_error {
 public:
  /// An empty `file` means the script itself, and line 0 an unknown line.
  explicit ScriptError(const std::string& message, std::string file = {}, uint32_t line = 0, std::string stack = {})
      : std::runtime_error(message), file_(std::move(file)), line_(line), stack_(std::move(stack)) {}

  const std::string& file() const noexcept { return file_; }
  uint32_t line() const noexcept { return line_; }
  const std::string& stack() const noexcept { return stack_; }

 private:
  std::string file_;
  uint32_t line_;
  std::string stack_;
};

/// One loaded script, with state that no other script shares.
class IScript {
 public:
  virtual ~IScript() = default;

  /// Whether the script has the environment's callback of this index.
  virtual bool defines(size_t callback) = 0;

  /// Runs a callback for each row, calling `set_row` first. Throws ScriptError at the first that fails.
  virtual void call(const pm_batch& batch) = 0;

  /// The table of an optional ability, such as PM_EXT_COMPILE, or null.
  virtual const void* extension(const char* /*id*/) noexcept { return nullptr; }
};

/// A language runtime. The host constructs it when the first script needs it.
class IScriptEngine {
 public:
  virtual ~IScriptEngine() = default;

  /// Reads the file, binds the environment and runs the top-level code. Throws ScriptError.
  virtual std::unique_ptr<IScript> load(const char* path, const pm_environment& environment, pm_context& context) = 0;

  /// The table of an optional ability, or null.
  virtual const void* extension(const char* /*id*/) noexcept { return nullptr; }
};

/// The decoded text of the script or one of its helpers. Throws ScriptError.
inline std::string_view read_source(pm_context& context, const char* path) {
  size_t length = 0;
  const char* error = nullptr;
  const char* text = context.read_source(&context, path, &length, &error);
  if (text == nullptr) throw ScriptError(error);
  return {text, length};
}

/// Shows an error or a warning, without stopping the script.
inline void report(pm_context& context, uint32_t severity, const ScriptError& fault) noexcept {
  const pm_diagnostic diagnostic{sizeof(pm_diagnostic), severity,
                                 fault.line(),          fault.file().empty() ? nullptr : fault.file().c_str(),
                                 fault.what(),          fault.stack().c_str()};
  context.report(&context, &diagnostic);
}

/// Says which row of the batch runs next. The store is atomic because the host's watchdog reads it.
inline void set_row(pm_context& context, size_t row) noexcept { __atomic_store_n(&context.row, row, __ATOMIC_RELAXED); }

/// Calls `pm_context::set_interrupt`.
inline void set_interrupt(pm_context& context, void (*interrupt)(void* self), void* self) noexcept {
  if (context.set_interrupt != nullptr) context.set_interrupt(&context, interrupt, self);
}

/// A row of a column, as its type stores it: `cell<float>` for PM_FLOAT32, `cell<uint8_t>` for PM_BOOL.
template <class T>
T& cell(const pm_column& column, size_t row) noexcept {
  return static_cast<T*>(column.data)[row * column.stride];
}

namespace detail {

/// Runs `work`, and turns whatever it throws into a report.
template <class Work>
bool reporting(pm_context& context, Work&& work) noexcept {
  try {
    std::forward<Work>(work)();
    return true;
  } catch (const ScriptError& fault) {
    report(context, PM_ERROR, fault);
  } catch (const std::exception& fault) {
    report(context, PM_ERROR, ScriptError(fault.what()));
  } catch (...) {
    report(context, PM_ERROR, ScriptError("the plugin threw an unknown exception"));
  }
  return false;
}

struct ExportedScript {
  static ExportedScript& of(void* self) { return *static_cast<ExportedScript*>(self); }

  std::unique_ptr<IScript> script;
  pm_context* context;
  pm_script table{
      sizeof(pm_script),
      this,
      [](void* self) { delete &of(self); },
      [](void* self, size_t callback) {
        bool defined = false;
        reporting(*of(self).context, [&] { defined = of(self).script->defines(callback); });
        return defined;
      },
      [](void* self, const pm_batch* batch) {
        return reporting(*of(self).context, [&] { of(self).script->call(*batch); });
      },
      [](void* self, const char* id) { return of(self).script->extension(id); },
  };
};

struct ExportedEngine {
  static ExportedEngine& of(void* self) { return *static_cast<ExportedEngine*>(self); }

  std::unique_ptr<IScriptEngine> engine;
  pm_engine table{
      sizeof(pm_engine),
      this,
      [](void* self) { delete &of(self); },
      [](void* self, const char* path, const pm_environment* environment, pm_context* context) {
        const pm_script* loaded = nullptr;
        reporting(*context, [&] {
          loaded = &(new ExportedScript{of(self).engine->load(path, *environment, *context), context})->table;
        });
        return loaded;
      },
      [](void* self, const char* id) { return of(self).engine->extension(id); },
  };
};

template <class Engine>
const pm_engine* start(char* error, size_t error_capacity) noexcept {
  try {
    return &(new ExportedEngine{std::make_unique<Engine>()})->table;
  } catch (const std::exception& fault) {
    std::snprintf(error, error_capacity, "%s", fault.what());
  } catch (...) {
    std::snprintf(error, error_capacity, "the plugin threw an unknown exception");
  }
  return nullptr;
}

}  // namespace detail
}  // namespace polymote

/// Exports `Engine`, a default-constructible IScriptEngine, as this shared object's plugin. Use it once, at file scope:
///
///     POLYMOTE_PLUGIN(LuaEngine, "lua", ".lua", LUA_RELEASE, 0)
#define POLYMOTE_PLUGIN(Engine, language, file_extension, runtime, flags)                                             \
  extern "C" const pm_plugin* pm_plugin_entry(void) {                                                                 \
    static const pm_plugin plugin{sizeof(pm_plugin), PM_ABI_MAJOR, PM_ABI_MINOR, (language),                          \
                                  (file_extension),  (runtime),    (flags),      &::polymote::detail::start<Engine>}; \
    return &plugin;                                                                                                   \
  }
