// polymote run: plays an effect or a scene in a window.
#include <fmt/core.h>

#include "tools/cli/effect_options.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/installation.hpp"
#include "tools/cli/report/summary.hpp"
#include "tools/platform/write_file.hpp"
#include "tools/scene/input/key_file.hpp"
#include "tools/session/effect_edits.hpp"
#include "tools/viewer/viewer.hpp"

namespace polymote::cli {
namespace {

class RunCommand final : public Command {
 public:
  Syntax syntax() override {
    return {"run",
            "Play an effect in a window, and reload its files as they are saved",
            options_.with(
                {flag_option("--new", "Make EFFECT first: a new effect file with one emitter", create_),
                 count_option("--frames", "Close the window after this many frames", frames_, 1),
                 file_option("--record-keys", "Save the keys when the window closes, for --keys to replay", record_)}),
            {"polymote run fountain", "polymote run fountain --lang python --set bounce=0.7",
             "polymote run sparks.lua --frames 300", "polymote run tank --record-keys drive.keys"}};
  }

  void run() override {
    if (!record_.empty()) require_writable(record_);
    if (create_) create_effect_file(options_.effect);
    viewer::Viewer viewer({.client = options_.client_options(),
                           .scene = options_.scene_options(),
                           .loader = loader_of(options_),
                           .loader_for = [this](const std::string& effect) { return loader_of(options_for(effect)); },
                           .bundled = bundled_effects()});
    bool open = true;
    for (uint64_t frame = 0; open && frame < frames_; ++frame) open = viewer.frame();

    // After a failure too, since the keys are the way to repeat it.
    if (!record_.empty()) {
      Scene& scene = viewer.session().scene();
      inputs_->add(scene);
      inputs_->refuse_to_overwrite({&record_, 1}, "--record-keys");
      write_file(record_, fmt::format("# {}, with seed {}\n{}", counted(scene.steps(), "step"), options_.seed,
                                      key_file_text(scene.keyboard().history())));
    }
    if (frames_ != UINT64_MAX && !viewer.session().errors().empty()) throw AlreadyReported();
  }

 private:
  /// --lang and --set name parts of the first effect.
  EffectOptions options_for(const std::string& effect) const {
    EffectOptions options = options_;
    options.effect = effect;
    options.languages.clear();
    options.params.clear();
    return options;
  }

  Session::Loader loader_of(const EffectOptions& options) {
    return [this, options](Client& client) {
      SceneDescription scene = options.describe(client);
      if (record_.empty()) return scene;
      inputs_.emplace(options, client.languages()).add(scene);
      inputs_->refuse_to_overwrite({&record_, 1}, "--record-keys");
      return scene;
    };
  }

  EffectOptions options_;
  std::filesystem::path record_;
  std::optional<Inputs> inputs_;  // of the latest effect, if keys are recorded
  bool create_ = false;
  uint64_t frames_ = UINT64_MAX;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace polymote::cli
