// The functions of draft/tools.h.
#include <polymote/draft/tools.h>

#include <iterator>
#include <map>

#include "runtime/api/host.hpp"
#include "runtime/asset/rotation.hpp"
#include "runtime/script/lint/lint.hpp"
#include "runtime/sim/gpu/gpu.hpp"

using namespace polymote;
using namespace polymote::api;

namespace polymote::api {

/// What the functions here keep for a host.
struct ToolResults {
  /// A tool's environment, with the host's own functions and constants. All its scripts share the tables.
  const pm_environment& completed(const pm_environment& own) {
    auto& [environment, functions] = tool_environments[&own];
    if (!functions.empty()) return environment;
    functions.assign(own.functions, own.functions + own.function_count);
    std::ranges::copy(functions_without_caller(), std::back_inserter(functions));
    environment = own;
    environment.functions = functions.data();
    environment.function_count = functions.size();
    environment.constants = host_constants().data();
    environment.constant_count = host_constants().size();
    return environment;
  }

  std::string text;
  std::map<const pm_environment*, std::pair<pm_environment, std::vector<pm_function>>> tool_environments;
  const Environment emitter_environment{{},
                                        [] {
                                          EmitterDescription emitter;
                                          add_rotation_fields(emitter);
                                          return emitter;
                                        }(),
                                        {}};
};

static ToolResults& results_of(pm_host* host) {
  if (!host->tool_results) host->tool_results = std::make_shared<ToolResults>();
  return *host->tool_results;
}

/// One script's copy, from which the tool's functions find its `user`.
struct ToolEnvironment : pm_environment {
  void* user;
};

}  // namespace polymote::api

struct pm_tool_script {
  pm_tool_script(pm_host& owner, const pm_tool_script_desc& desc)
      : key(key_with(emitter_key(desc.seed, desc.name), 256)),  // 256 is not a byte, so no emitter has this key
        files(desc.files_of != nullptr ? std::make_shared<FileSystem>(desc.files_of->files->without_failures())
                                       : owner.runtime.open_files()),
        environment{results_of(&owner).completed(*desc.environment), desc.user} {}

  RandomKey<uint32_t> key;
  std::shared_ptr<FileSystem> files;
  ToolEnvironment environment;
  std::optional<Script> script;
};

namespace {

class ToolCollider final : public Obstacles {
 public:
  explicit ToolCollider(const pm_tool_load_desc& desc) : sweep_(desc.sweep), user_(desc.user) {}

  // Each pair of structs has the same members in the same order.
  void sweep(std::span<const Move> moves, std::span<Contact> contacts) const override {
    static_assert(sizeof(Move) == sizeof(pm_tool_move) && sizeof(Contact) == sizeof(pm_tool_contact));
    sweep_(user_, reinterpret_cast<const pm_tool_move*>(moves.data()),
           reinterpret_cast<pm_tool_contact*>(contacts.data()), moves.size());
  }

 private:
  decltype(pm_tool_load_desc::sweep) sweep_;
  void* user_;
};

/// Runs the script's code, whose calls of the tool's functions may call the host.
template <class Work>
bool run_script(pm_host* host, pm_tool_script& script, Work work) {
  return attempt(host, [&] { quoting(*script.files, [&] { host->guard.reentrantly(work); }); });
}

}  // namespace

pm_host* pm_tool_create_host(const pm_host_desc* desc) { return create_host(desc, false); }

pm_tool_plugin pm_tool_plugin_at(pm_host* host, size_t index) {
  const auto loaded = host->runtime.plugins.loaded();
  const auto rejected = host->runtime.plugins.rejected();
  if (index < loaded.size()) return {loaded[index].file().c_str(), &loaded[index].table(), ""};
  index -= loaded.size();
  if (index < rejected.size()) return {rejected[index].file.c_str(), nullptr, rejected[index].reason.c_str()};
  return {};
}

const pm_plugin* pm_tool_plugin_named(pm_host* host, const char* language) {
  return result_of(host, [&] { return &plugin_named(host->runtime.plugins, language).table(); });
}

uint32_t pm_tool_threads(pm_host* host) { return host->runtime.threads.count(); }

const char* pm_tool_gpu_name(pm_host* host) {
  const std::shared_ptr<Gpu> gpu = host->runtime.gpu.lock();
  return (results_of(host).text = gpu ? gpu->name() : "").c_str();
}

void pm_tool_set_strict_tiers(pm_host* host, bool strict) { host->runtime.options.strict_tiers = strict; }

void pm_tool_set_scene_time(pm_host* host, double seconds) { host->runtime.scene_time = seconds; }

pm_effect_id pm_tool_load(pm_host* host, const char* path, const pm_load_desc* desc, const pm_tool_load_desc* tool) {
  const pm_effect_id loaded = result_of(host, [&] {
    LoadSettings settings = host->load_settings(path, read_desc(desc));
    settings.describe_only = tool->describe_only;
    settings.warm_up = tool->warm_up;
    settings.prewarm = !tool->no_prewarm;
    settings.unit_rotations = true;
    settings.merge_instances = tool->merge_instances;
    settings.game = or_empty(tool->game);
    if (tool->text != nullptr) settings.text.emplace(tool->text, tool->text_length);
    if (tool->keys != nullptr) settings.keys = &(results_of(host).text = "");
    for (const auto& [name, value] : read_array(tool->params, tool->param_count))
      settings.params[std::string(read_string(name, "a param's name"))] = value;
    for (const char* script : read_array(tool->scripts, tool->script_count))
      settings.scripts.emplace_back(or_empty(script));
    if (tool->steps_per_second != 0) settings.steps_per_second = tool->steps_per_second;
    if (tool->sweep != nullptr) settings.obstacles = std::make_shared<ToolCollider>(*tool);
    return host->load(std::move(settings), tool->predecessor != 0 ? &host->effect(tool->predecessor) : nullptr,
                      tool->reread);
  });
  if (tool->keys != nullptr) *tool->keys = results_of(host).text.c_str();
  return loaded;
}

bool pm_tool_read_schedule(pm_host* host, pm_effect_id effect, pm_tool_schedule* schedule) {
  return attempt(host, [&] {
    const EffectDescription& description = host->effect(effect).compiled->description();
    *schedule = {description.prewarm, 0};
    for (const EmitterDescription& emitter : description.emitters) {
      schedule->last_burst = std::max(schedule->last_burst, emitter.delay);
      for (const Burst& burst : emitter.bursts)
        schedule->last_burst = std::max(schedule->last_burst, emitter.delay + burst.at);
    }
  });
}

pm_instance_id pm_tool_play(pm_host* host, pm_effect_id effect, const pm_play_desc* desc,
                            const pm_tool_play_desc* tool) {
  return result_of(host, [&] {
    LoadedEffect& loaded = host->effect(effect);
    return tool->predecessor != 0 ? host->play_successor(loaded, host->playing(tool->predecessor)).id
                                  : host->play(loaded, read_desc(desc), tool->stopped).id;
  });
}

bool pm_tool_step(pm_host* host, const pm_instance_id* instances, size_t count, uint32_t steps) {
  return attempt(host, [&] { host->step(read_array(instances, count), steps); });
}

bool pm_tool_set_alpha(pm_host* host, pm_instance_id instance, double alpha) {
  return attempt_lightly(host, [&] { host->playing(instance).set_alpha(alpha); });
}

bool pm_tool_hold_births(pm_host* host, pm_instance_id instance, const char* emitter, bool held) {
  return attempt(host, [&] {
    Instance& found = host->playing(instance).newest();
    found.hold_births(emitter_named(found.description(), emitter), held);
  });
}

bool pm_tool_wait_for_gpu(pm_host* host, pm_instance_id instance) {
  return attempt(host, [&] { host->playing(instance).for_each_instance([](Instance& one) { one.wait_for_gpu(); }); });
}

bool pm_tool_compile(pm_host* host, pm_instance_id instance) {
  return attempt(host, [&] { host->playing(instance).newest().compile_ahead(); });
}

const char* pm_tool_dump(pm_host* host, pm_instance_id instance, const char* emitter, uint32_t form) {
  return result_of(host, [&] {
    Playing& playing = host->playing(instance);
    Instance& found = playing.newest();
    const size_t index = emitter_named(found.description(), emitter);
    const auto dump = [&] { return form == PM_TOOL_DUMP_IR ? found.dump_ir(index) : found.dump_glsl(index); };
    return (results_of(host).text = quoting(*playing.effect->compiled->files, dump)).c_str();
  });
}

pm_tool_script* pm_tool_load_script(pm_host* host, const pm_tool_script_desc* desc) {
  auto loaded = result_of(host, [&] { return std::make_unique<pm_tool_script>(*host, *desc); });
  if (!loaded) return nullptr;
  const bool ran = run_script(host, *loaded, [&] {
    Plugin& plugin = plugin_for(host->runtime, *loaded->files, desc->path, {desc->named_in, desc->line});
    loaded->script.emplace(plugin, desc->path, loaded->environment, host->runtime, loaded->files,
                           stream_key(loaded->key, 0, RngStream::top_level));
    if (desc->lint) lint(*loaded->script);
  });
  return ran ? loaded.release() : nullptr;
}

bool pm_tool_unload_script(pm_host* host, pm_tool_script* script) {
  const std::unique_ptr<pm_tool_script> owned(script);
  return run_script(host, *owned, [&] { owned->script.reset(); });
}

bool pm_tool_script_defines(pm_tool_script* script, size_t callback) { return script->script->defines(callback); }

bool pm_tool_call_script(pm_host* host, pm_tool_script* script, size_t callback, const pm_column* const* arguments,
                         int64_t step) {
  const auto key = step < 0 ? stream_key(script->key, 0, RngStream::setup)
                            : stream_key(script->key, static_cast<uint64_t>(step), RngStream::tick);
  return run_script(host, *script, [&] { script->script->call(callback, 1, arguments, key, nullptr); });
}

void* pm_tool_script_user(pm_context* context) {
  return static_cast<const ToolEnvironment&>(Script::of(context).environment()).user;
}

const char* const* pm_tool_script_files(pm_host* host, pm_tool_script* script, size_t* count) {
  return result_of(host, [&] { return host->readings.files(script->files->names(), *count); });
}

bool pm_tool_script_changed(pm_host* host, pm_tool_script* script) {
  return result_of(host, [&] { return !script->files->changes_in(*host->runtime.open_files()).empty(); });
}

const pm_environment* pm_tool_environment(pm_host* host, const pm_environment* own) {
  return result_of(host, [&]() -> const pm_environment* {
    ToolResults& results = results_of(host);
    return own != nullptr ? &results.completed(*own) : &results.emitter_environment.table();
  });
}
