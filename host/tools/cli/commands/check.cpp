// polymote check: finds an effect's errors, and says how each of its callbacks runs.
#include <fmt/core.h>

#include <polymote/draw_list.h>
#include <set>

#include <algorithm>

#include "common/text/text.hpp"
#include "tools/cli/effect_options.hpp"
#include "tools/cli/installation.hpp"
#include "tools/cli/report/json.hpp"
#include "tools/cli/report/summary.hpp"
#include "tools/preview/preview_renderer.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote::cli {
namespace {

std::string dump_of(const Scene& scene, uint32_t form) {
  std::string text;
  for (const SceneInstance& instance : scene.instances()) {
    for (const pm_emitter_status& emitter : instance.emitters()) {
      const std::string path = instance.path_of(emitter.info->name);
      const std::string dump = scene.client().call(pm_tool_dump, instance.id, emitter.info->name, form);
      if (form == PM_TOOL_DUMP_IR) {
        text += fmt::format("\nKernels of {}:{}{}", path, dump.empty() ? " none\n" : "\n", dump);
      } else if (!dump.empty()) {
        text += fmt::format("\n// ==== Shaders of '{}'\n\n{}", printable(path), dump);
      }
    }
  }
  return text;
}

/// Only shaders need OpenGL, and a machine without it can still check the rest.
void check_looks(Playback& playback, size_t effect) {
  playback.client.call(pm_materials, playback.scene.effects()[effect], false, nullptr);
  const std::vector<SceneEmitter>& emitters = playback.scene.description().effects[effect].emitters;
  const auto shaded = std::ranges::find(emitters, true, &SceneEmitter::has_shader);
  if (shaded == emitters.end()) return;
  try {
    playback.context.require();
  } catch (const Error& error) {
    playback.client.options.report(
        {Severity::warning, shaded->where, fmt::format("the shaders were not checked: {}", error.what())});
    return;
  }
  render::PreviewRenderer(playback.client, {}).prepare(playback.scene.effects()[effect]);
}

class CheckCommand final : public Command {
 public:
  Syntax syntax() override {
    return {"check",
            "Load an effect, run a few steps, and report errors and each callback's tier",
            options_.with({count_option("--steps", "How many steps to run (10)", steps_),
                           flag_option("--json", "Write the report as JSON", json_),
                           flag_option("--dump-ir", "Print the compiled kernels too", dump_ir_),
                           flag_option("--dump-glsl", "Print the gpu tier's compute shaders too", dump_glsl_)}),
            {"polymote check sparks.lua", "polymote check fountain --lang python --dump-ir",
             "polymote check sparks.toml --tier vector    # fails unless init and update compile"}};
  }

  void run() override {
    if (json_ && (dump_ir_ || dump_glsl_)) {
      throw UsageError(
          fmt::format("--json and --dump-{} both want standard output; give one of them", dump_ir_ ? "ir" : "glsl"));
    }
    if (dump_glsl_) choose_the_gpu();
    options_.warm_up = true;

    ClientOptions client = options_.client_options();
    // The report says what the notes do. The warm-up and the play would each give the same warning.
    std::set<std::string> shown;
    client.report = [&shown, report = client.report](const Diagnostic& diagnostic) {
      if (diagnostic.severity != Severity::note && shown.insert(to_string(diagnostic)).second) report(diagnostic);
    };
    Playback playback(options_, std::move(client));
    for (size_t effect = 0; effect < playback.scene.effects().size(); ++effect) check_looks(playback, effect);
    playback.advance(steps_);
    std::string report = json_ ? scene_json(playback.scene) : summarise(playback.scene);
    if (dump_ir_) report += dump_of(playback.scene, PM_TOOL_DUMP_IR);
    if (dump_glsl_) report += dump_of(playback.scene, PM_TOOL_DUMP_GLSL);
    write_output(report);
    playback.conclude();
  }

 private:
  /// For every emitter, unless the file chooses it for some.
  void choose_the_gpu() {
    if (options_.tier == Tier::automatic) {
      if (!names_the_gpu(read_scene(find_effect(options_.effect)))) options_.tier = Tier::gpu;
    } else if (options_.tier != Tier::gpu) {
      throw UsageError(fmt::format("--dump-glsl is for the gpu tier; leave out --tier {}", name_of(options_.tier)));
    }
  }

  EffectOptions options_;
  uint64_t steps_ = 10;
  bool json_ = false;
  bool dump_ir_ = false;
  bool dump_glsl_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace polymote::cli
