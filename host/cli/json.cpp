#include "cli/json.hpp"

#include <nlohmann/json.hpp>

#include "cli/summary.hpp"

namespace polymote::cli {
namespace {

using Json = nlohmann::ordered_json;

/// A file's name need not be UTF-8, and JSON must be.
std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json emitter_json(Instance& instance, size_t index) {
  Json callbacks = Json::object();
  for (const CallbackStatus& callback : instance.callbacks(index)) {
    callbacks[std::string(callback.name)] = {{"tier", name_of(callback.tier)},
                                             {"reason", callback.reason ? Json(to_string(*callback.reason)) : Json()},
                                             {"replayed", callback.replayed}};
  }
  const EmitterState emitter = instance.emitter(index);
  return {{"name", emitter.description.name},
          {"language", emitter.language.empty() ? Json() : Json(emitter.language)},
          {"alive", emitter.particles.size()},
          {"born", emitter.born},
          {"dropped", emitter.dropped},
          {"lost", emitter.lost},
          {"callbacks", callbacks}};
}

}  // namespace

std::string instance_json(Instance& instance) {
  Json emitters = Json::array();
  for (size_t i = 0; i < instance.emitter_count(); ++i) emitters.push_back(emitter_json(instance, i));
  return to_text({{"steps", instance.steps()},
                  {"time", instance.time()},
                  {"finished", instance.finished()},
                  {"emitters", emitters},
                  {"objects", Json::array()},
                  {"events", Json::object()}});
}

std::string plugins_json(Plugins& plugins) {
  Json loaded = Json::array();
  for (const Plugin& plugin : plugins.loaded()) {
    loaded.push_back({{"language", plugin.language()},
                      {"extension", plugin.file_extension()},
                      {"runtime", plugin.runtime()},
                      {"trusted", plugin.trusted()},
                      {"file", plugin.file().string()}});
  }
  Json rejected = Json::array();
  for (const auto& [file, reason] : plugins.rejected())
    rejected.push_back({{"file", file.string()}, {"reason", reason}});
  return to_text({{"loaded", loaded}, {"rejected", rejected}});
}

}  // namespace polymote::cli
