#include "tools/bench/player.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime/sim/gpu/gpu.hpp"

namespace polymote::bench {

std::vector<CallbackStatus> timed_callbacks(Instance& instance, size_t emitter) {
  std::vector<CallbackStatus> callbacks = instance.callbacks(emitter);
  std::erase_if(callbacks, [](const CallbackStatus& one) { return one.name != "init" && one.name != "update"; });
  return callbacks;
}

Player::Player(const Version& version, const Settings& settings)
    : version_(version), settings_(settings), runtime_(context_.offered_to(runtime_options())) {}

RuntimeOptions Player::runtime_options() {
  const auto keep = [this](const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::error && !error_) error_ = diagnostic;
  };
  const auto give_up = [](const Diagnostic& diagnostic) {
    std::fputs(to_string(diagnostic).c_str(), stderr);
    std::_Exit(EXIT_FAILURE);
  };
  return {.plugin_folders = version_.plugins,
          .threads = settings_.threads,
          .allow_trusted = settings_.allow_trusted,
          .report = keep,
          .time_limit = settings_.time_limit,
          .stuck = give_up};
}

SceneOptions Player::scene_options() const {
  SceneOptions options = settings_.playing;
  // An effect that chooses the GPU for some emitters has only those there.
  const bool mixed = mode_.tier == Tier::gpu && names_the_gpu(version_.scene);
  options.tier_of = [mixed, tier = mode_.tier](const EffectDescription& /*effect*/, const EmitterDescription& emitter) {
    return mixed ? emitter.tier : tier == Tier::native ? Tier::automatic : tier;
  };
  options.timed = mode_.timed;
  options.density = size_.density;
  return options;
}

void Player::rethrow() const {
  if (error_) throw Error(*error_);
}

void Player::start(Size size, Mode mode) {
  size_ = size;
  mode_ = mode;
  scene_.reset();
  // A script that fills a table on its first call compiles only after that call. The GPU has no interpreter to make it.
  runtime_.options.strict_tiers = mode.tier == Tier::gpu;
  scene_ = std::make_unique<Scene>(runtime_, scene_for(version_, size_, mode_.precision), scene_options());
  rethrow();
}

void Player::change_to(Mode mode) {
  if (mode == std::exchange(mode_, mode)) return;
  const FileSet unchanged;
  auto next = std::make_unique<Scene>(runtime_, scene_for(version_, size_, mode_.precision), scene_options(),
                                      ReloadSource<Scene>{*scene_, unchanged});
  next->claim_behaviours();
  scene_ = std::move(next);
  compile_ahead();
}

void Player::compile_ahead() {
  for (const Playing& playing : scene_->effects()) playing.instance.compile_ahead();
}

void Player::require_compiled() const {
  if (mode_.tier == Tier::automatic) return;
  for (const Playing& playing : scene_->effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
      // A callback that has not had its first call costs nothing yet.
      if (playing.instance.emitter(i, Readback::counts).born == 0) continue;
      for (const CallbackStatus& callback : timed_callbacks(playing.instance, i)) {
        if (!callback.reason) continue;
        throw Error(callback.reason->where, fmt::format("{} cannot run on the {} tier: {}", callback.name,
                                                        name_of(mode_.tier), callback.reason->why));
      }
    }
  }
}

void Player::step() {
  scene_->step();
  if (mode_.tier == Tier::gpu) scene_->wait_for_gpu();
  rethrow();
}

uint64_t Player::particles() const {
  uint64_t count = 0;
  for (const Playing& playing : scene_->effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i)
      count += playing.instance.emitter(i, Readback::counts).alive;
  }
  return count;
}

std::string Player::gpu_name() const { return runtime_.gpu ? runtime_.gpu->name() : ""; }

uint64_t Player::behaviours() const {
  return static_cast<uint64_t>(
      std::ranges::count_if(scene_->objects(), [](const Object& object) { return object.behaviour != nullptr; }));
}

}  // namespace polymote::bench
