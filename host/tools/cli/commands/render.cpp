// polymote render: draws an effect to a picture, numbered pictures, a sprite sheet or a video, without a display.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/fixed_step_clock.hpp"
#include "tools/cli/effect_options.hpp"
#include "tools/cli/export_options.hpp"
#include "tools/cli/progress.hpp"
#include "tools/export/loop.hpp"
#include "tools/preview/scene_renderer.hpp"

namespace polymote::cli {
namespace {

// Without --time, the picture is taken at whichever of these comes first.
constexpr double default_progress = 0.45;
constexpr double latest_default_time = 5;

/// How far through their lives the live particles are, on average. A stream settles at a half when it reaches its full
/// length, and a burst passes a half in mid-flight.
double mean_progress(const Scene& scene) {
  double sum = 0;
  size_t count = 0;
  for (const SceneInstance& instance : scene.instances()) {
    for (const pm_emitter_status& emitter : instance.emitters()) {
      const ParticleColumns particles = instance.particles(emitter.info->name);
      const std::span<const float> lifetimes = *particles.find("lifetime");
      for (size_t row = 0; row < particles.size(); ++row) sum += particles.age(row) / lifetimes[row];
      count += particles.size();
    }
  }
  return count > 0 ? sum / static_cast<double>(count) : 0;
}

/// Plays an effect or a scene forwards, and takes pictures of it. This is all that `render` knows of what it plays.
class OfflineRenderer {
 public:
  explicit OfflineRenderer(const EffectOptions& options)
      : playback_(options, options.client_options(true)), renderer_(scene_to_draw()) {}

  Playback& playback() { return playback_; }
  render::SceneRenderer& renderer() { return renderer_; }

  /// Plays until the effect is well under way, and returns that time.
  double play_until_under_way() {
    const Scene& scene = playback_.scene;
    while (scene.time() < latest_default_time && mean_progress(scene) < default_progress) playback_.advance(1);
    return scene.time();
  }

  /// `time` is no earlier than the last. `on_step` is told what fraction of it has been played.
  void play_to(double time, const std::function<void(double)>& on_step) {
    const Scene& scene = playback_.scene;
    // The clock starts a step or two before `time`, so that a frame does not depend on the frames before it.
    const double exact = time * scene.description().steps_per_second;
    auto steps = static_cast<uint64_t>(exact);
    FixedStepClock clock;
    steps += clock.add(exact - std::floor(exact) + 1).count;
    if (clock.alpha() == 0) --steps;  // the end of a step needs none of the next
    time_ = time;
    alpha_ = clock.alpha() == 0 ? 1 : clock.alpha();
    while (scene.steps() < steps) {
      playback_.advance(1);
      on_step(static_cast<double>(scene.steps()) / static_cast<double>(steps));
    }
    // This fails if a callback that has not run yet cannot run on the tier that was asked for.
    for (const SceneInstance& instance : scene.instances()) {
      for (const pm_emitter_status& emitter : instance.emitters()) instance.callbacks(emitter.info->name);
    }
  }

  render::Image take(render::Size size, render::Backdrop backdrop) {
    const Camera& camera = playback_.scene.description().view.camera;
    return renderer_.capture({.camera = camera, .time = time_, .alpha = alpha_, .backdrop = backdrop}, size);
  }

 private:
  const Scene& scene_to_draw() {
    playback_.context.require();
    return playback_.scene;
  }

  Playback playback_;
  render::SceneRenderer renderer_;
  double time_ = 0;
  double alpha_ = 1;
};

/// Further runs of the playback's scene, on its client. What their scripts print or report is shown only once.
exporting::RunSource more_runs_of(Playback& playback, const std::function<void()>& on_step) {
  ClientOptions& client = playback.client.options;
  const auto shown = std::make_shared<std::set<std::string>>();
  client.print = [shown, print = client.print](std::string_view text) {
    if (shown->emplace(text).second) print(text);
  };
  client.report = [shown, report = client.report](const Diagnostic& diagnostic) {
    if (shown->insert(to_string(diagnostic)).second) report(diagnostic);
  };
  const auto open = [&playback](bool prewarm) {
    const SceneDescription& description = playback.scene.description();
    SceneOptions options = playback.options.scene_options();
    options.prewarm = prewarm;
    options.merge_instances = description.lone_effect && !prewarm;
    return std::make_unique<Scene>(playback.client, description, options,
                                   Predecessor{.scene = &playback.scene, .restart = true});
  };
  const auto step = [on_step](Scene& scene) {
    if (!scene.step() || !scene.wait_for_gpu()) throw AlreadyReported();
    on_step();
  };
  return {playback.scene.description(), open, step};
}

class Render final : public Command {
 public:
  Syntax syntax() override {
    return {"render",
            "Draw an effect to PNG files, a sprite sheet or a video, without a display",
            options_.with(export_.options()),
            {"polymote render fountain -o fountain.png",
             "polymote render sparks.lua -o sparks.png --time 1.5 --size 512x512 --alpha straight",
             "polymote render sparks.lua -o frames/sparks.png --start 2 --seconds 1 --fps 60",
             "polymote render sparks.lua -o sheet.png --seconds 2 --sheet --size 128x128",
             "polymote render campfire -o fire.png --seconds 1 --loop --sheet --trim",
             "polymote render fountain -o fountain.mp4 --seconds 10"}};
  }

  void run() override {
    const exporting::FrameRange range = export_.range();
    const std::unique_ptr<exporting::Output> output = export_.output(range);
    // Before the simulation, so that a bad texture, a missing driver or a missing ffmpeg is reported at once.
    OfflineRenderer renderer(options_);
    protect(renderer.playback().inputs(), *output);
    output->start();
    export_.loop ? draw_loop(renderer, range, *output) : draw_run(renderer, range, *output);
  }

 private:
  /// It is called again after the steps, which may have loaded more helpers.
  static void protect(const Inputs& inputs, const exporting::Output& output) {
    inputs.refuse_to_overwrite(output.files(), "--output", output.own_json());
  }

  static void show_frame(Progress& progress, uint64_t index, const exporting::FrameRange& range) {
    progress.show(fmt::format("frame {} of {}", index + 1, range.count),
                  static_cast<double>(index + 1) / static_cast<double>(range.count));
  }

  void draw_run(OfflineRenderer& renderer, const exporting::FrameRange& range, exporting::Output& output) const {
    Progress progress;
    const double start = export_.seconds ? range.time_of(range.first)
                         : export_.time  ? *export_.time
                                         : renderer.play_until_under_way();
    renderer.play_to(start, [&](double done) { progress.show("playing to the first frame", done); });
    for (uint64_t index = 0; index < range.count; ++index) {
      if (index > 0) renderer.play_to(range.time_of(range.first + index), [](double) {});
      output.add(renderer.take(range.size, range.backdrop));
      show_frame(progress, index, range);
    }
    protect(renderer.playback().inputs(), output);
    output.finish();
    renderer.playback().conclude();
  }

  static void draw_loop(OfflineRenderer& renderer, const exporting::FrameRange& range, exporting::Output& output) {
    Playback& playback = renderer.playback();
    renderer.play_to(0, [](double) {});  // for its check of the tiers
    Progress progress;
    uint64_t index = 0;
    const exporting::RunSource source = more_runs_of(playback, [&] {
      if (index == 0) progress.show("playing to the first frame", 0);
    });
    exporting::Loop loop(source, range);
    const auto note = [&](std::string message) {
      playback.client.options.report({Severity::note, {source.description.file.string()}, std::move(message)});
    };
    if (const std::string& reason = loop.plan().reason; !reason.empty())
      note(fmt::format("{} to repeat exactly, so the loop fades them back to their start", reason));
    if (const std::string& late = loop.plan().too_late; !late.empty())
      note(fmt::format("the births of {} begin after the loop's period, so it has none; raise --seconds", late));
    for (; index < range.count; ++index) {
      output.add(loop.take(index, renderer.renderer()));
      show_frame(progress, index, range);
    }
    Inputs inputs = playback.inputs();
    for (const Scene* scene : loop.scenes()) inputs.add(*scene);
    protect(inputs, output);
    output.finish();
    if (std::ranges::any_of(loop.scenes(), &Scene::any_stopped)) throw AlreadyReported();
  }

  EffectOptions options_;
  ExportOptions export_;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<Render>(); }

}  // namespace polymote::cli
