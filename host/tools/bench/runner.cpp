#include "tools/bench/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/text/text.hpp"
#include "tools/bench/costs.hpp"
#include "tools/platform/system.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote::bench {
namespace {

/// Rounding errors grow, so a fast row is compared early.
constexpr uint64_t most_fast_steps = 10;
constexpr size_t most_steps_in_round = 4096;
constexpr double sample_size = 1024;
constexpr double latest_first_birth = 60;  // seconds into the effect

/// Each emitter's `init` and `update`. `born` keeps only the emitters that have had a birth, or only the others.
std::vector<CallbackStatus> particle_callbacks(const Scene& scene, std::optional<bool> born = std::nullopt) {
  std::vector<CallbackStatus> callbacks;
  for (const SceneInstance& instance : scene.instances()) {
    for (const pm_emitter_status& emitter : instance.emitters()) {
      if (born == (emitter.born == 0)) continue;
      for (const CallbackStatus& callback : instance.callbacks(emitter.info->name)) {
        if (callback.name == "init" || callback.name == "update") callbacks.push_back(callback);
      }
    }
  }
  return callbacks;
}

/// It keeps every emitter to 10,000 particles.
double probe_density(const SceneDescription& scene) {
  double density = 1;
  for (const SceneEffect& effect : scene.effects) {
    for (const SceneEmitter& one : effect.emitters)
      density = std::min(density, 1e4 / static_cast<double>(one.capacity));
  }
  return density;
}

}  // namespace

std::filesystem::path fast_build_of(std::filesystem::path library) {
  return library.replace_extension(".fast" + library.extension().string());
}

Language Runner::open_plugin(std::filesystem::path file) {
  const Client client({.plugin_paths = {std::move(file)}});
  if (client.languages().empty()) throw Error({}, client.rejected_plugins().front().rejection);
  Language language = client.languages().front();
  language.name = lower_case(language.name);
  language.extension = lower_case(language.extension);
  return language;
}

void Runner::open(Job job) {
  job_ = std::move(job);
  description_ = read_scene(job_.file, links_for(job_.play.allow_trusted));
  if (scripts_of(description_).size() != job_.scripts.size() || description_.effects.size() != job_.params.size()) {
    throw Error({job_.file.string()}, "it has changed since the benchmark began");
  }
  for (size_t next = 0; const ScriptUse& script : script_uses(description_)) {
    if (!script.file.empty()) script.file = job_.scripts[next++];
  }
  for (size_t i = 0; i < job_.params.size(); ++i) description_.effects[i].params = job_.params[i];
}

/// A prewarm is left to the caller, as ordinary steps.
std::unique_ptr<Scene> Runner::make_scene(Predecessor predecessor) {
  SceneDescription scene = description_;
  // An effect that chooses the GPU for some emitters has only those there.
  if (mode_.tier != Tier::gpu || !names_the_gpu(scene)) set_tier(scene, job_.native ? Tier::automatic : mode_.tier);
  for (SceneEffect& effect : scene.effects) {
    effect.precision = mode_.precision;
    for (SceneEmitter& emitter : effect.emitters) {
      if (!job_.native || mode_.precision != Precision::fast || !id_of(fast_build_of(emitter.script))) continue;
      emitter.script = fast_build_of(emitter.script);
      emitter.script_renamed = true;
    }
  }
  for (size_t copy = 2; copy <= calibration_.copies; ++copy) {
    for (const ObjectDescription& object : description_.objects) {
      scene.objects.emplace_back(object).name += fmt::format(" {}", copy);
    }
  }
  const SceneOptions options{.seed = job_.play.seed,
                             .keys = job_.keys,
                             .timed = mode_.timed,
                             .density = calibration_.density,
                             .prewarm = false,
                             .game = job_.game};
  return std::make_unique<Scene>(*client_, std::move(scene), options, predecessor);
}

void Runner::start(Mode mode) {
  if (!client_) {
    const auto keep = [this](const Diagnostic& diagnostic) {
      if (diagnostic.severity == Severity::error && !error_) error_ = diagnostic;
    };
    client_.emplace(ClientOptions{.plugin_paths = job_.plugins,
                                  .threads = job_.play.threads,
                                  .allow_trusted = job_.play.allow_trusted,
                                  .report = keep,
                                  .time_limit = job_.play.time_limit,
                                  .interpolate = job_.play.interpolate});
    context_.offered_to(*client_);
  }
  // A script that fills a table on its first call compiles only after that call. The GPU has no interpreter to make it.
  pm_tool_set_strict_tiers(client_->host(), mode.tier == Tier::gpu);
  mode_ = mode;
  scene_.reset();
  scene_ = make_scene({});
  if (error_) throw Error(*error_);
}

/// The particles and the scripts' state carry on.
void Runner::change_to(Mode mode) {
  if (mode == std::exchange(mode_, mode)) return;
  std::unique_ptr<Scene> next = make_scene({scene_.get()});
  next->claim_behaviours();
  scene_ = std::move(next);
  compile();
}

void Runner::compile() {
  for (const SceneInstance& instance : scene_->instances()) client_->call(pm_tool_compile, instance.id);
}

void Runner::step() {
  scene_->step();
  if (mode_.tier == Tier::gpu) scene_->wait_for_gpu();
  if (error_) throw Error(*error_);
}

uint64_t Runner::particles() const { return pm_totals(client_->host())->particles; }

uint64_t Runner::behaviours() const {
  return static_cast<uint64_t>(
      std::ranges::count_if(scene_->objects(), [](const Object& object) { return object.behaviour != nullptr; }));
}

Probe Runner::probe() {
  Probe probe;
  calibration_.density = probe_density(description_);
  try {
    start({Tier::jit});
  } catch (const Error&) {
    probe.has_jit = false;  // Any other fault comes again below.
  }
  start({});
  // A callback that initialises something on its first call compiles only once a particle has been born.
  const auto is_refused = [](const CallbackStatus& callback) { return callback.reason.has_value(); };
  for (const double end = now() + 2; scene_->time() < latest_first_birth && now() < end; step()) {
    if (std::ranges::none_of(particle_callbacks(*scene_, false), is_refused)) break;
  }
  // Some scripts compile at first, and go back to the interpreter when that proves faster.
  const uint64_t last = scene_->steps() + longest_range;
  for (const double end = now() + 0.5; scene_->steps() < last && now() < end;) step();

  for (const CallbackStatus& callback : particle_callbacks(*scene_)) {
    probe.any_compiled |= callback.tier == Tier::vector || callback.tier == Tier::jit;
    if (!callback.reason || !probe.refusal.empty()) continue;
    const auto& [where, why] = *callback.reason;
    probe.refusal = fmt::format("{} stays interpreted: {}: {}", callback.name, to_string(where), why);
  }
  return probe;
}

std::string Runner::probe_gpu() {
  calibration_.density = probe_density(description_);
  start({Tier::gpu, Precision::fast});
  step();
  compile();
  return client_->call(pm_tool_gpu_name);
}

void Runner::load(Mode mode, Calibration calibration) {
  row_mode_ = mode;
  calibration_ = calibration;
  bare_bytes_ = resident_bytes();
  profile_.load_ms = 1e3 * seconds_of([&] { start(mode); });
  profile_.compile_ms = 1e3 * seconds_of([&] { compile(); });
}

bool Runner::play_to(uint64_t last, double seconds) {
  if (scene_->steps() < last) change_to({});
  for (const double end = now() + seconds; scene_->steps() < last && now() < end;) step();
  return scene_->steps() == last;
}

void Runner::begin_range() {
  change_to(row_mode_);
  reset_peak_bytes();
  // The first step touches new memory, and may hold a whole burst. It is timed only if there is no other.
  if (calibration_.range.length > 1) step();
}

void Runner::enter_range(double seconds) {
  const uint64_t first = calibration_.range.first = scene_->steps();
  const double end = now() + seconds;
  begin_range();
  // The rest of the range is kept for timing.
  const uint64_t half = (calibration_.range.length + 1) / 2;
  const uint64_t last = first + (mode_.precision == Precision::fast ? std::min(half, most_fast_steps) : half);
  while (scene_->steps() == first || (scene_->steps() < last && now() < end)) step();
  full_count_ = count();
}

Snapshot Runner::sample() {
  profile_.peak_bytes = peak_bytes();
  const auto stride = static_cast<uint64_t>(std::ceil(calibration_.range.particles / sample_size));
  Snapshot snapshot = sample_of(snapshot_of(*scene_), stride);
  reset_peak_bytes();  // The whole snapshot is no part of the row's memory.
  return snapshot;
}

/// An effect that takes long to start again plays on, for as long as it stays about as busy.
bool Runner::is_past_range() const {
  if (scene_->steps() < calibration_.range.first + calibration_.range.length) return false;
  return starts_cheaply() || 2 * count() < full_count_ || 10 * count() > 11 * full_count_ + 100;
}

void Runner::rewind() {
  profile_.peak_bytes = std::max(profile_.peak_bytes, peak_bytes());
  start(row_mode_);
  compile();
  play_to(calibration_.range.first, INFINITY);
  begin_range();
}

Round Runner::time_round(double seconds) {
  Round round;
  const CpuClock cpu;
  const double started = now(), cpu_started = cpu.seconds();
  bool died_out = false;
  do {
    if (is_past_range()) {
      if (!round.steps.empty() && !starts_cheaply()) break;
      rewind();
    }
    const Round::Step timed{seconds_of([&] { step(); }), static_cast<double>(count())};
    // An effect that plays on may die out in one step. The round then starts it again, once.
    if (timed.particles > 0 || !is_past_range() || std::exchange(died_out, true)) round.steps.push_back(timed);
  } while (round.steps.empty() || (round.steps.size() < most_steps_in_round && now() - started < seconds));
  if (round.steps.size() > 4) round.steps.erase(round.steps.begin());  // The other rows have had the caches.
  round.cpu_seconds = cpu.seconds() - cpu_started;
  round.seconds = now() - started;
  profile_.peak_bytes = std::max(profile_.peak_bytes, peak_bytes());

  // On a named CPU tier, a callback that stops compiling is interpreted without an error.
  if (mode_.tier == Tier::automatic) return round;
  for (const CallbackStatus& callback : particle_callbacks(*scene_, true)) {
    if (!callback.reason) continue;
    const auto& [where, why] = *callback.reason;
    throw Error(where, fmt::format("{} cannot run on the {} tier: {}", callback.name, name_of(mode_.tier), why));
  }
  return round;
}

Profile Runner::profile(double seconds) {
  if (is_past_range()) rewind();
  change_to({mode_.tier, mode_.precision, true});
  double total = 0;
  do {
    total += seconds_of([&] { step(); });
  } while (total < seconds && !is_past_range());

  Profile profile = profile_;
  profile.update = scene_->behaviour_seconds() / total;
  for (const SceneInstance& instance : scene_->instances()) {
    for (const pm_emitter_status& emitter : instance.emitters()) {
      profile.init += emitter.init_seconds / total;
      profile.update += emitter.update_seconds / total;
      profile.others += (emitter.tick_seconds + emitter.on_hit_seconds + emitter.on_death_seconds) / total;
    }
  }
  profile.host = std::max(0.0, 1 - profile.init - profile.update - profile.others);
  profile.peak_bytes = std::max(0.0, profile.peak_bytes - bare_bytes_);
  change_to(row_mode_);
  return profile;
}

std::optional<double> Runner::time_cost(size_t index, double seconds) {
  if (scene_->effects().empty()) return std::nullopt;
  return all_costs()[index].measure(*client_, context_, [&](const auto& measurement) {
    std::vector<double> values;
    for (const double end = now() + seconds; values.size() < 4 || now() < end;) {
      is_past_range() ? rewind() : step();
      scene_->set_alpha(0.5);
      values.push_back(measurement(*scene_));
    }
    return quantile({values.begin() + 1, values.end()}, 0.5);  // The first allocates memory and compiles shaders.
  });
}

}  // namespace polymote::bench
