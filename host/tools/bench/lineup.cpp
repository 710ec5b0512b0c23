#include "tools/bench/lineup.hpp"

#include <fmt/core.h>

#include "tools/bench/course.hpp"
#include "tools/bench/remote.hpp"

namespace polymote::bench {
namespace {

constexpr double latest_first_birth = 60;  // seconds into the effect

struct Trial {
  bool any_compiled = false;
  bool any_refused = false;
  bool jit = false;
  SharedText reason;  // for the first refusal
};

/// A callback that initialises something on its first call compiles only once a particle has been born.
bool awaits_first_call(const Scene& scene) {
  for (const Playing& playing : scene.effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
      if (playing.instance.emitter(i, Readback::counts).born > 0) continue;
      for (const CallbackStatus& callback : timed_callbacks(playing.instance, i)) {
        if (callback.reason) return true;
      }
    }
  }
  return false;
}

/// Some scripts compile at first, and go back to the interpreter when that proves slower. So it takes some steps.
Trial conduct_trial(Player& player, double density) {
  player.start({density}, {});
  const double give_up = now() + 2;
  while (awaits_first_call(player.scene()) && player.scene().time() < latest_first_birth && now() < give_up)
    player.step();
  const uint64_t last = player.scene().steps() + longest_stretch;
  const double end = now() + 0.5;
  do {
    player.step();
  } while (player.scene().steps() < last && now() < end);
  Trial trial{.jit = codegen::jit_available()};
  for (const Playing& playing : player.scene().effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
      for (const CallbackStatus& callback : timed_callbacks(playing.instance, i)) {
        trial.any_compiled |= callback.tier == Tier::vector || callback.tier == Tier::jit;
        if (!callback.reason || std::exchange(trial.any_refused, true)) continue;
        trial.reason = fmt::format("{} stays interpreted: {}: {}", callback.name, to_string(callback.reason->where),
                                   callback.reason->why);
      }
    }
  }
  return trial;
}

double trial_density(const SceneDescription& scene) {
  constexpr double enough = 10'000;
  double capacity = enough;
  for (const EffectDescription& effect : scene.effects) {
    for (const EmitterDescription& emitter : effect.emitters) {
      capacity = std::max(capacity, static_cast<double>(emitter.capacity));
    }
  }
  return enough / capacity;
}

std::vector<Tier> tiers_for(const Version& version, const Trial& trial) {
  if (version.native) return {Tier::native};
  std::vector<Tier> tiers;
  if (!version.language.empty()) tiers.push_back(Tier::interpreted);
  if (version.scene.effects.empty()) return tiers;
  if (trial.any_refused) {
    if (trial.any_compiled) tiers.push_back(Tier::automatic);
    return tiers;
  }
  tiers.push_back(Tier::vector);
  if (trial.jit) tiers.push_back(Tier::jit);
  return tiers;
}

/// Code that is the same in both precisions has one row.
std::vector<Precision> precisions_for(const Version& version, Tier tier, const Settings& settings) {
  if (settings.precision) return {*settings.precision};
  if (tier == Tier::interpreted || (tier == Tier::native && !has_fast_build(version))) return {Precision::exact};
  return {Precision::exact, Precision::fast};
}

/// `auto` asks for the best. The native version stays on any tier, as the measure of the others.
bool is_wanted(Tier tier, Tier best, const Settings& settings) {
  return !settings.tier || tier == Tier::native || tier == (settings.tier == Tier::automatic ? best : *settings.tier);
}

bool is_wanted(const Version& version, const Settings& settings) {
  return settings.languages.empty() || version.language.empty() ||
         std::ranges::find(settings.languages, version.language) != settings.languages.end();
}

void add_rows(Contender& contender, const Trial& trial, const Settings& settings) {
  const Version& version = contender.version;
  const std::vector<Tier> tiers = tiers_for(version, trial);
  for (const Tier tier : tiers) {
    if (!is_wanted(tier, tiers.back(), settings)) continue;
    for (const Precision precision : precisions_for(version, tier, settings)) {
      contender.rows.push_back({version.language, tier, precision});
    }
  }
  if (trial.any_refused && !contender.rows.empty()) contender.rows.back().notes.push_back(trial.reason.text());
}

/// In a process of its own, so that a driver that crashes costs no other row. Why there is none is told only to whoever
/// asks for it.
void add_gpu_row(Contender& contender, const Settings& settings) {
  const Version& version = contender.version;
  const bool asked = settings.tier == Tier::gpu;
  if (version.native || version.scene.effects.empty()) return;
  if (!asked && (settings.tier || settings.precision == Precision::exact)) return;
  Row row{version.language, Tier::gpu, Precision::fast};
  try {
    const SharedText name = Remote<Player>(patience_for(settings, 0), version, settings)
                                .call([density = trial_density(version.scene)](Player& player) {
                                  player.start({density}, {Tier::gpu, Precision::fast});
                                  player.step();
                                  player.compile_ahead();
                                  SharedText text;
                                  return text = player.gpu_name();
                                });
    row.notes.push_back(fmt::format("it ran on {}", name.text()));
    if (name.text().find("llvmpipe") != std::string::npos) {
      row.notes.back() += ", a software driver, which says nothing of a GPU's speed";
    }
  } catch (const Error& error) {
    if (!asked) return;
    row.error = error.what();
  }
  contender.rows.push_back(std::move(row));
}

}  // namespace

Contender try_out(Version version, const Settings& settings) {
  Contender contender{std::move(version)};
  const bool wanted = is_wanted(contender.version, settings);
  try {
    if (const std::filesystem::path& script = contender.version.without_plugin; !script.empty()) {
      throw Error(
          {}, fmt::format("{}: no plugin reads such files; 'polymote plugins' lists those that do", script.string()));
    }
    const Trial trial = Remote<Player>(patience_for(settings, 0), contender.version, settings)
                            .call([density = trial_density(contender.version.scene)](Player& player) {
                              return conduct_trial(player, density);
                            });
    contender.sound = true;
    contender.compiles = !trial.any_refused;
    if (wanted) add_rows(contender, trial, settings);
    if (wanted) add_gpu_row(contender, settings);
  } catch (const Error& error) {
    if (wanted) contender.rows.push_back({.language = contender.version.language, .error = error.what()});
  }
  return contender;
}

}  // namespace polymote::bench
