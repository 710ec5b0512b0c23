#include "tools/cli/json.hpp"

#include <nlohmann/json.hpp>

#include "tools/cli/summary.hpp"

namespace polymote::cli {
namespace {

using Json = nlohmann::ordered_json;

/// A file's name need not be UTF-8, and JSON must be.
std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json emitter_json(const Playing& playing, size_t index) {
  Instance& instance = playing.instance;
  Json callbacks = Json::object();
  for (const CallbackStatus& callback : instance.callbacks(index)) {
    callbacks[std::string(callback.name)] = {{"tier", name_of(callback.tier)},
                                             {"reason", callback.reason ? Json(to_string(*callback.reason)) : Json()},
                                             {"replayed", callback.replayed}};
  }
  const EmitterState emitter = instance.emitter(index, Readback::counts);
  Json json{{"name", emitter.description.name},
            {"language", text_or_null(emitter.language)},
            {"alive", emitter.alive},
            {"born", emitter.born},
            {"dropped", emitter.dropped},
            {"lost", emitter.lost},
            {"callbacks", callbacks}};
  if (!playing.object.empty()) json.update({{"object", playing.object}, {"effect", playing.name}});
  return json;
}

Json object_json(const Object& object) {
  const auto& [position, rotation] = object.body.pose();
  return {{"name", object.description.name},
          {"x", position[0]},
          {"y", position[1]},
          {"z", position[2]},
          {"rotation", rotation},
          {"language", text_or_null(object.language)},
          {"stopped", object.stopped}};
}

}  // namespace

std::string scene_json(const Scene& scene) {
  Json emitters = Json::array();
  for (const Playing& playing : scene.effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) emitters.push_back(emitter_json(playing, i));
  }
  Json objects = Json::array();
  for (const Object& object : scene.objects()) objects.push_back(object_json(object));
  Json events = Json::object();
  for (const auto& [name, count] : scene.event_counts()) events[name] = count;
  return to_text({{"steps", scene.steps()},
                  {"time", scene.time()},
                  {"finished", scene.finished()},
                  {"emitters", emitters},
                  {"objects", objects},
                  {"events", events}});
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
