// polymote compare: plays an effect or scene in every language and on every tier, and finds the first difference.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "tools/cli/difference.hpp"
#include "tools/cli/effect_options.hpp"
#include "tools/cli/installation.hpp"
#include "tools/cli/summary.hpp"
#include "tools/scene/scripts.hpp"

namespace polymote::cli {
namespace {

/// The effect or scene with one choice of scripts.
struct Version {
  std::string name;
  SceneDescription description;
  bool native = false;
};

/// Even `auto` overrules the emitters' own tiers, since one may be the GPU.
SceneOptions on_one_tier(SceneOptions options) {
  options.tier_of = [tier = options.tier](const auto& /*effect*/, const auto& /*emitter*/) { return tier; };
  return options;
}

/// A version on one tier, with one number of threads.
struct Run {
  Run(Runtime& runtime, const Version& version, SceneOptions options)
      : name(fmt::format("{}, {}, {}", version.name, name_of(version.native ? Tier::native : options.tier),
                         counted(runtime.threads.count(), "thread"))),
        tier(options.tier),
        scene(runtime, version.description, on_one_tier(std::move(options))) {}

  bool step() { return scene.step() && !scene.any_stopped(); }

  std::string name;
  Tier tier;
  Scene scene;
  bool fell_back = false;  // a callback was interpreted for some time, though the tier is a compiled one
};

std::vector<CallbackStatus> callbacks_of(const Scene& scene) {
  std::vector<CallbackStatus> all;
  for (const Playing& playing : scene.effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
      const std::vector<CallbackStatus> own = playing.instance.callbacks(i);
      all.insert(all.end(), own.begin(), own.end());
    }
  }
  return all;
}

bool is_missing(const std::filesystem::path& script) {
  std::error_code ignored;
  return !std::filesystem::is_regular_file(script, ignored);
}

/// Named by its languages, such as "lua+python".
Version make_version(SceneDescription description, Plugins& plugins) {
  Version version{.description = std::move(description)};
  std::vector<const Plugin*> used;
  for (const std::filesystem::path& script : scripts_of(version.description)) {
    const Plugin* plugin = plugins.for_script(script);
    if (plugin == nullptr || std::find(used.begin(), used.end(), plugin) != used.end()) continue;
    version.name.append(used.empty() ? "" : "+").append(plugin->language());
    used.push_back(plugin);
  }
  if (used.empty()) version.name = "no script";
  version.native = used.size() == 1 && used.front()->native();
  return version;
}

class Compare final : public Command {
 public:
  Syntax syntax() override {
    return {"compare",
            "Run an effect in every language and on every tier, and name the first difference",
            options_.for_every_tier_with({count_option("--steps", "How many steps to run (120)", steps_, 1)}),
            {"polymote compare fountain --steps 600", "polymote compare sparks.toml --lang lua    # Lua's tiers alone",
             "polymote compare sparks.toml --lang smoke=python    # one emitter's port, against the effect as written",
             "polymote compare tank --keys drive.keys --steps 600",
             "polymote compare sparks.toml --threads 8    # in place of 1 and 2 threads"}};
  }

  void run() override {
    options_.precision = Precision::exact;
    playing_ = options_.scene_options();
    start_runtimes();
    for (const Version& version : find_versions()) {
      for (const Tier tier : find_tiers(version)) {
        for (Runtime& runtime : runtimes_) {
          fallbacks_.clear();
          note_fallbacks(runs_.emplace_back(runtime, version, on(tier)), "in the prewarm");
        }
      }
    }
    for (uint64_t step = 0; step < steps_; ++step) step_and_compare(step);
    conclude();
  }

 private:
  SceneOptions on(Tier tier) const {
    SceneOptions options = playing_;
    options.tier = tier;
    return options;
  }

  /// Every run would repeat the same warnings and output, so each message is shown once, and `print` not at all.
  void start_runtimes() {
    RuntimeOptions runtime = options_.runtime_options();
    show_ = [show = runtime.report, shown = std::make_shared<std::set<std::string>>()](const Diagnostic& diagnostic) {
      if (shown->insert(to_string(diagnostic.where) + diagnostic.message).second) show(diagnostic);
    };
    runtime.report = [this](const Diagnostic& diagnostic) {
      diagnostic.severity == Severity::note ? fallbacks_.push_back(diagnostic) : show_(diagnostic);
    };
    runtime.strict_tiers = false;  // a script that fills a table on its first call compiles only after that call
    runtime.print = [](std::string_view) {};
    runtime.threads = std::max(runtime.threads, 1U);
    runtimes_.emplace_back(runtime);
    if (options_.threads != 0) return;

    runtime.threads = 2;
    if (runtimes_.emplace_back(runtime).threads.count() == 1) {
      runtimes_.pop_back();
      note({}, "two threads are left out: there is only one core");
    }
  }

  void note(Location where, std::string message) const {
    show_({Severity::note, std::move(where), std::move(message)});
  }

  void note_fallbacks(Run& run, std::string_view when) {
    for (const Diagnostic& fallback : std::exchange(fallbacks_, {})) {
      if (run.tier == Tier::automatic) continue;  // `find_tiers` has given the reason
      run.fell_back = true;
      note(fallback.where, fmt::format("{}, {}", when, fallback.message));
    }
  }

  void note_missing_plugins(const SceneDescription& scene, Plugins& plugins) const {
    for (const auto& [file, reason] : plugins.rejected()) note({file.string()}, "this plugin is left out: " + reason);
    for (const auto& [language, extension] : bundled_languages) {
      for (std::filesystem::path script : scripts_of(scene)) {
        if (plugins.for_language(language) != nullptr || is_missing(script.replace_extension(extension))) continue;
        note({}, fmt::format("{} is left out: its plugin did not load", language));
      }
    }
  }

  /// The effect as written, and then with the scripts that --lang has swapped.
  std::vector<Version> with_original(Version port, Plugins& plugins) const {
    Version written = make_version(options_.describe_as_written(), plugins);
    const auto scripts = scripts_of(written.description);
    if (scripts == scripts_of(port.description)) {
      note({}, "--lang changes no script, so there is no port to compare");
      return {std::move(port)};
    }
    if (port.name == written.name) port.name += " with " + ports_in(options_.languages);
    return {std::move(written), std::move(port)};
  }

  /// Without --lang, the effect as written and in each language that has all its scripts.
  std::vector<Version> find_versions() {
    Plugins& plugins = runtimes_.front().plugins;
    std::vector<Version> versions{make_version(options_.describe(plugins), plugins)};
    if (!ports_in(options_.languages).empty()) return with_original(std::move(versions.front()), plugins);
    if (!options_.languages.empty()) return versions;

    note_missing_plugins(versions.front().description, plugins);
    for (const Plugin& plugin : plugins.loaded()) {
      SceneDescription scene = with_scripts_in(plugin.file_extension(), versions.front().description);
      const auto scripts = scripts_of(scene);
      if (scripts == scripts_of(versions.front().description)) continue;
      if (std::all_of(scripts.begin(), scripts.end(), is_missing)) continue;

      if (const auto missing = std::find_if(scripts.begin(), scripts.end(), is_missing); missing != scripts.end()) {
        note({}, fmt::format("{0} is left out: there is no {1}; --lang NAME={0} compares a part", plugin.language(),
                             missing->string()));
      } else if (plugin.trusted() && options_.no_trusted) {
        note({}, fmt::format("{} is left out by --no-trusted", plugin.language()));
      } else {
        versions.push_back(make_version(std::move(scene), plugins));
      }
    }
    return versions;
  }

  /// A trial on `auto` shows what compiles. If only part does, `auto` itself is the way to compare that part.
  std::vector<Tier> find_tiers(const Version& version) {
    if (version.native) return {Tier::automatic};
    Run trial(runtimes_.front(), version, on(Tier::automatic));
    if (!trial.step()) throw AlreadyReported();
    // A callback that initialises something on its first call compiles after that, whenever its first particle is born.
    const auto is_refused = [](const CallbackStatus& callback) { return callback.reason.has_value(); };
    for (uint64_t step = 1; step < steps_ && std::ranges::any_of(callbacks_of(trial.scene), is_refused); ++step) {
      if (!trial.step()) break;
    }

    bool any_refused = false;
    bool any_compiled = false;
    for (const CallbackStatus& callback : callbacks_of(trial.scene)) {
      any_compiled |= callback.tier == Tier::vector || callback.tier == Tier::jit;
      if (!callback.reason) continue;
      any_refused = true;
      note(callback.reason->where, fmt::format("vector and jit are left out for {}, as {} stays interpreted: {}",
                                               version.name, callback.name, callback.reason->why));
    }
    std::vector<Tier> tiers{Tier::interpreted};
    if (version.description.effects.empty()) return tiers;  // behaviours have no other
    if (any_refused && any_compiled) tiers.push_back(Tier::automatic);
    for (const Tier tier : {Tier::vector, Tier::jit}) {
      if (!any_refused && runs_here(version, tier)) tiers.push_back(tier);
    }
    return tiers;
  }

  bool runs_here(const Version& version, Tier tier) {
    try {
      const Effect effect(runtimes_.front(), version.description.effects.front(), tier);
      return true;
    } catch (const Error& error) {
      note({}, fmt::format("{} is left out: {}", name_of(tier), error.what()));
      return false;
    }
  }

  void step_and_compare(uint64_t step) {
    const Run& first = runs_.front();
    const Location file{first.scene.description().file.string()};
    for (Run& run : runs_) {
      if (!run.step()) throw Error(file, fmt::format("step {} failed in the run '{}'", step, run.name));
      note_fallbacks(run, fmt::format("at step {}", step));
      if (const auto difference = first_difference(first.scene, run.scene)) {
        const std::string_view shows =
            difference->in_particle ? "--csv -' shows that step's particles" : "--json' shows that step";
        throw Error({Severity::error, file, fmt::format("the runs differ at step {}, {}", step, difference->place),
                     fmt::format("{}: {}\n{}: {}\n'polymote simulate --steps {} {}.", first.name, difference->one,
                                 run.name, difference->other, step + 1, shows)});
      }
    }
    count_compared(first.scene);
  }

  void count_compared(const Scene& scene) {
    for (const Object& object : scene.objects()) object_updates_ += object.behaviour ? 1 : 0;
    for (const Playing& playing : scene.effects()) {
      events_ += playing.instance.events().size();
      for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
        particle_updates_ += playing.instance.emitter(i).particles.size();
      }
    }
  }

  void conclude() const {
    if (runs_.size() == 1 || particle_updates_ + object_updates_ + events_ == 0) {
      const std::string why = runs_.size() == 1 ? fmt::format("the only run is '{}'", runs_.front().name)
                                                : fmt::format("no particle lived in {}", counted(steps_, "step"));
      show_({Severity::warning, {runs_.front().scene.description().file.string()}, "nothing was compared: " + why});
      return;
    }
    std::string compared = counted(particle_updates_, "particle update");
    if (object_updates_ > 0) compared += ", " + counted(object_updates_, "object update");
    if (events_ > 0) compared += ", " + counted(events_, "event");
    std::string text =
        fmt::format("{} runs are identical over {} ({} each):\n", runs_.size(), counted(steps_, "step"), compared);
    for (const Run& run : runs_)
      text += fmt::format("  {}{}\n", run.name, run.fell_back ? " (interpreted in part)" : "");
    write_output(text);
  }

  EffectOptions options_;
  uint64_t steps_ = 120;
  SceneOptions playing_;
  std::vector<Diagnostic> fallbacks_;  // the notes of the run in hand, which say that a callback stays interpreted
  uint64_t particle_updates_ = 0;
  uint64_t object_updates_ = 0;
  uint64_t events_ = 0;
  DiagnosticSink show_;
  std::deque<Runtime> runtimes_;  // one for each number of threads
  std::deque<Run> runs_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace polymote::cli
