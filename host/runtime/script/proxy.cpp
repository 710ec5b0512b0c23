#include "runtime/script/proxy.hpp"

#include <fmt/core.h>

#include <array>
#include <cstddef>

#include "common/diagnostic.hpp"
#include "runtime/platform/float_mode.hpp"
#include "runtime/script/plugins.hpp"

namespace polymote {
namespace {

/// Whether a table has every required member, of which `extension` is the last. Only that one may be null.
template <class Table>
bool is_complete(const Table& table) {
  return table.size >= offsetof(Table, extension) + sizeof(table.extension) && table.destroy != nullptr;
}

template <class Table>
const void* find_extension(const Table& table, const char* id) {
  return table.extension != nullptr ? table.extension(table.self, id) : nullptr;
}

struct Destroy {
  template <class Table>
  void operator()(const Table* table) const {
    table->destroy(table->self);
  }
};

class ScriptProxy final : public IScript {
 public:
  explicit ScriptProxy(const pm_script* table) : table_(table) {}

  bool defines(size_t callback) override { return table_->defines(table_->self, callback); }

  void call(const pm_batch& batch) override {
    if (!table_->call(table_->self, &batch)) throw PluginFailed();
  }

  const void* extension(const char* id) noexcept override { return find_extension(*table_, id); }

 private:
  std::unique_ptr<const pm_script, Destroy> table_;
};

class EngineProxy final : public IScriptEngine {
 public:
  explicit EngineProxy(const pm_engine* table) : table_(table) {}

  std::unique_ptr<IScript> load(const char* path, const pm_environment& environment, pm_context& context) override {
    const DefaultFloatMode mode;  // a library that was linked with -ffast-math changes it as it loads
    const pm_script* script = table_->load(table_->self, path, &environment, &context);
    if (script == nullptr) throw PluginFailed();
    if (!is_complete(*script) || script->defines == nullptr || script->call == nullptr) {
      report(context, PM_ERROR, ScriptError("the plugin for this script is broken: its pm_script is incomplete"));
      throw PluginFailed();
    }
    return std::make_unique<ScriptProxy>(script);
  }

  const void* extension(const char* id) noexcept override { return find_extension(*table_, id); }

 private:
  std::unique_ptr<const pm_engine, Destroy> table_;
};

}  // namespace

std::unique_ptr<IScriptEngine> start_engine(const pm_plugin& plugin) {
  const auto failure = [&](const char* why) {
    return Error({}, fmt::format("the {} plugin could not start: {}", plugin.language, why));
  };
  std::array<char, 1024> why{};
  // The last byte is kept back, so that the text ends even if the plugin fills the rest.
  const pm_engine* engine = plugin.start(why.data(), why.size() - 1);
  if (engine == nullptr) throw failure(why.front() == '\0' ? "it gave no reason" : why.data());
  if (!is_complete(*engine) || engine->load == nullptr) throw failure("its pm_engine is incomplete");
  return std::make_unique<EngineProxy>(engine);
}

}  // namespace polymote
