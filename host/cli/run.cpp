// polymote run: plays an effect or a scene in a window.
#include <fmt/core.h>

#include "base/files.hpp"
#include "cli/effect_options.hpp"
#include "cli/inputs.hpp"
#include "cli/summary.hpp"
#include "scene/key_file.hpp"
#include "viewer/viewer.hpp"

namespace polymote::cli {
namespace {

class Run final : public Command {
 public:
  Syntax syntax() override {
    return {"run",
            "Play an effect in a window: drag to orbit, turn the wheel to zoom, press Escape to close",
            options_.with(
                {count_option("--frames", "Close the window after this many frames", frames_, 1),
                 file_option("--record-keys", "Save the keys when the window closes, for --keys to replay", record_)}),
            {"polymote run fountain", "polymote run fountain --lang python --set bounce=0.7",
             "polymote run sparks.lua --frames 300", "polymote run tank --record-keys drive.keys"}};
  }

  void run() override {
    Playback playback(options_, true);
    Scene& scene = playback.scene;
    if (!record_.empty()) {
      refuse_to_overwrite(inputs_of(scene.description(), options_.keys), {&record_, 1}, "--record-keys");
      require_writable(record_);
    }
    const bool sound = viewer::play(scene, frames_, playback.runtime.options.report);
    // After a failure too, since the keys are the way to repeat it.
    if (!record_.empty()) {
      write_file(record_, fmt::format("# {}, with seed {}\n{}", counted(scene.steps(), "step"), options_.seed,
                                      key_file_text(scene.keyboard().history())));
    }
    if (!sound) throw AlreadyReported();
    playback.conclude();
  }

 private:
  EffectOptions options_;
  std::filesystem::path record_;
  uint64_t frames_ = UINT64_MAX;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace polymote::cli
