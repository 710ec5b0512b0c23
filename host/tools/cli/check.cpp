// polymote check: finds an effect's errors, and says how each of its callbacks runs.
#include <fmt/core.h>

#include <algorithm>

#include "common/text/text.hpp"
#include "gl/texture_files.hpp"
#include "tools/cli/effect_options.hpp"
#include "tools/cli/installation.hpp"
#include "tools/cli/json.hpp"
#include "tools/cli/summary.hpp"
#include "tools/preview/check_shaders.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote::cli {
namespace {

std::string kernels_of(const Scene& scene) {
  std::string text;
  for (const Playing& playing : scene.effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
      const std::string ir = playing.instance.dump_ir(i);
      text += fmt::format("\nKernels of {}:{}{}", playing.path_of(i), ir.empty() ? " none\n" : "\n", ir);
    }
  }
  return text;
}

std::string shaders_of(const Scene& scene) {
  std::string text;
  for (const Playing& playing : scene.effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
      const std::string glsl = playing.instance.dump_glsl(i);
      if (!glsl.empty()) text += fmt::format("\n// ==== Shaders of '{}'\n\n{}", printable(playing.path_of(i)), glsl);
    }
  }
  return text;
}

/// Only shaders need OpenGL, and a machine without it can still check the rest.
void check_looks(const EffectDescription& effect, Playback& playback) {
  render::check_textures(effect);
  const auto shaded = std::ranges::find_if(effect.emitters, [](const auto& each) { return !each.look.shader.empty(); });
  if (shaded == effect.emitters.end()) return;
  try {
    playback.context.require();
  } catch (const Error& error) {
    playback.runtime.options.report(
        {Severity::warning, shaded->where, fmt::format("the shaders were not checked: {}", error.what())});
    return;
  }
  render::check_shaders(effect);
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

    RuntimeOptions runtime = options_.runtime_options();
    runtime.report = without_notes(runtime.report);
    Playback playback(options_, std::move(runtime));
    for (const EffectDescription& effect : playback.scene.description().effects) check_looks(effect, playback);
    playback.advance(steps_);
    std::string report = json_ ? scene_json(playback.scene) : summarise(playback.scene);
    if (dump_ir_) report += kernels_of(playback.scene);
    if (dump_glsl_) report += shaders_of(playback.scene);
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
