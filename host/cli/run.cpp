// polymote run: plays an effect in a window.
#include "cli/effect_options.hpp"
#include "viewer/viewer.hpp"

namespace polymote::cli {
namespace {

class Run final : public Command {
 public:
  Syntax syntax() override {
    return {"run",
            "Play an effect in a window: drag to orbit, turn the wheel to zoom, press Escape to close",
            options_.with({count_option("--frames", "Close the window after this many frames", frames_, 1)}),
            {"polymote run fountain", "polymote run fountain --lang python --set bounce=0.7",
             "polymote run sparks.lua --frames 300"}};
  }

  void run() override {
    Playback playback(options_, options_.runtime_options(), {.keep_history = true});
    if (!viewer::play(playback.instance, frames_, playback.runtime.options.report)) throw AlreadyReported();
  }

 private:
  EffectOptions options_;
  uint64_t frames_ = UINT64_MAX;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace polymote::cli
