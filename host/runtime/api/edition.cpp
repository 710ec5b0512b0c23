#include "runtime/api/edition.hpp"

#include <fmt/core.h>

#include "common/files/files.hpp"
#include "common/files/links.hpp"
#include "common/text/text.hpp"
#include "runtime/asset/read_effect.hpp"
#include "runtime/script/script.hpp"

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

Edition::Edition(Runtime& runtime, Gate& gate, Recipe how, std::shared_ptr<FileSystem> read_so_far)
    : recipe(std::move(how)), files(std::move(read_so_far)) {
  with_files(files, [&] {
    files->check_links(files->resolve(recipe.path), {recipe.path});
    effect_ = std::make_unique<Effect>(runtime, describe(runtime.plugins), recipe.tier, files);
    for (uint64_t seed = 0; seed < rehearsals; ++seed) rehearse(gate, seed);
  });
}

Edition::~Edition() = default;

EffectDescription Edition::describe(Plugins& plugins) const {
  const std::filesystem::path file = files->resolve(recipe.path);
  files->require(file, "effect", {recipe.path});
  EffectDescription description = read_description(*files, file);
  for (EmitterDescription& emitter : description.emitters) {
    auto chosen = recipe.languages.find(emitter.name);
    if (chosen == recipe.languages.end()) chosen = recipe.languages.find("");
    if (emitter.script.empty() || chosen == recipe.languages.end()) continue;
    emitter.script = files->twin_of(emitter.script, plugin_named(plugins, chosen->second).file_extension());
  }
  require_scripts(*files, description);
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
