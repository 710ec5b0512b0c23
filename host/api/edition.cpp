#include "api/edition.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/links.hpp"
#include "base/text.hpp"
#include "effect/read_effect.hpp"
#include "particles/script.hpp"

namespace polymote::api {
namespace {

// The compiler folds a number until it sees it change: from one step to the next, or from one seed to another.
constexpr uint64_t rehearsals = 2;
constexpr int steps_a_rehearsal = 2;

}  // namespace

const Plugin& plugin_named(Plugins& plugins, std::string_view language) {
  if (const Plugin* plugin = plugins.for_language(language)) return *plugin;
  throw Refusal{ErrorCode::unknown_name,
                fmt::format("there is no plugin for '{}'; {}", printable(language), plugins.describe())};
}

Edition::Edition(Runtime& runtime, Gate& gate, Recipe how, FileCache read_so_far)
    : recipe(std::move(how)), files(std::move(read_so_far)) {
  with_files(files, [&] {
    check_links(links_for(runtime.options.allow_trusted), as_saved(recipe.path), {recipe.path});
    effect_ = std::make_unique<Effect>(runtime, describe(runtime.plugins), recipe.tier);
    for (uint64_t seed = 0; seed < rehearsals; ++seed) rehearse(gate, seed);
  });
}

Edition::~Edition() = default;

EffectDescription Edition::describe(Plugins& plugins) const {
  const std::filesystem::path file = as_saved(recipe.path);
  require_file(file, "effect", {recipe.path});
  EffectDescription description = read_description(file);
  for (EmitterDescription& emitter : description.emitters) {
    auto chosen = recipe.languages.find(emitter.name);
    if (chosen == recipe.languages.end()) chosen = recipe.languages.find("");
    if (emitter.script.empty() || chosen == recipe.languages.end()) continue;
    emitter.script = script_in(plugin_named(plugins, chosen->second).file_extension(), emitter.script);
  }
  require_scripts(description);
  return description;
}

// Kernels fit the shape of a script's state, which is settled only once `tick` has run. An error in those steps is left
// for a real play to report, as the game may not be ready for them yet.
void Edition::rehearse(Gate& gate, uint64_t seed) {
  InstanceOptions options = recipe.instances;
  options.playing = false;
  gate.hush = Hush::prints;
  rehearsal_ = std::make_unique<Instance>(*effect_, seed, options);
  gate.hush = Hush::prints_and_errors;
  for (int step = 0; step < steps_a_rehearsal; ++step) {
    rehearsal_->step();
    rehearsal_->compile_ahead();
  }
  gate.hush = Hush::nothing;
}

}  // namespace polymote::api
