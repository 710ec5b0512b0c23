// polymote compare: plays an effect in every language and on every tier in lock step, and finds the first difference.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "cli/difference.hpp"
#include "cli/effect_options.hpp"
#include "cli/installation.hpp"
#include "cli/summary.hpp"

namespace polymote::cli {
namespace {

/// The effect with one choice of scripts.
struct Version {
  std::string name;
  EffectDescription description;
  bool native = false;
};

/// A version on one tier, with one number of threads.
struct Run {
  Run(Runtime& runtime, const Version& version, Tier tier, uint64_t seed)
      : name(fmt::format("{}, {}, {}", version.name, name_of(version.native ? Tier::native : tier),
                         counted(runtime.threads.count(), "thread"))),
        effect(runtime, version.description, tier),
        instance(effect, seed) {}

  std::string name;
  Effect effect;
  Instance instance;
};

std::vector<std::filesystem::path> scripts_of(const EffectDescription& effect) {
  std::vector<std::filesystem::path> scripts;
  for (const EmitterDescription& emitter : effect.emitters) {
    if (!emitter.script.empty()) scripts.push_back(emitter.script);
  }
  return scripts;
}

bool is_missing(const std::filesystem::path& script) {
  std::error_code ignored;
  return !std::filesystem::is_regular_file(script, ignored);
}

/// Named by its languages, such as "lua+python".
Version make_version(EffectDescription description, Plugins& plugins) {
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
             "polymote compare sparks.toml --threads 8    # in place of 1 and 2 threads"}};
  }

  void run() override {
    options_.precision = Precision::exact;
    start_runtimes();
    for (const Version& version : find_versions()) {
      for (const Tier tier : find_tiers(version)) {
        for (Runtime& runtime : runtimes_) runs_.emplace_back(runtime, version, tier, options_.seed);
      }
    }
    uint64_t compared = 0;
    for (uint64_t step = 0; step < steps_; ++step) compared += step_and_compare(step);
    conclude(compared);
  }

 private:
  /// Every run would repeat the same warnings and output, so each message is shown once, and `print` not at all.
  void start_runtimes() {
    RuntimeOptions runtime = options_.runtime_options();
    show_ = [show = runtime.report, shown = std::make_shared<std::set<std::string>>()](const Diagnostic& diagnostic) {
      if (shown->insert(to_string(diagnostic.where) + diagnostic.message).second) show(diagnostic);
    };
    runtime.report = without_notes(show_);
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

  void note_missing_plugins(const EffectDescription& effect, Plugins& plugins) const {
    for (const auto& [file, reason] : plugins.rejected()) note({file.string()}, "this plugin is left out: " + reason);
    for (const auto& [language, extension] : bundled_languages) {
      for (std::filesystem::path script : scripts_of(effect)) {
        if (plugins.for_language(language) != nullptr || is_missing(script.replace_extension(extension))) continue;
        note({}, fmt::format("{} is left out: its plugin did not load", language));
      }
    }
  }

  /// The effect as written or as --lang has it; without --lang, also in each language that has all its scripts.
  std::vector<Version> find_versions() {
    Plugins& plugins = runtimes_.front().plugins;
    std::vector<Version> versions{make_version(options_.describe(plugins), plugins)};
    if (!options_.languages.empty()) return versions;

    note_missing_plugins(versions.front().description, plugins);
    for (const Plugin& plugin : plugins.loaded()) {
      EffectDescription effect = versions.front().description;
      for (EmitterDescription& emitter : effect.emitters) {
        if (!emitter.script.empty()) emitter.script = script_in(plugin, emitter.script);
      }
      const auto scripts = scripts_of(effect);
      if (scripts == scripts_of(versions.front().description)) continue;
      if (std::all_of(scripts.begin(), scripts.end(), is_missing)) continue;

      if (const auto missing = std::find_if(scripts.begin(), scripts.end(), is_missing); missing != scripts.end()) {
        note({}, fmt::format("{} is left out: there is no {}", plugin.language(), missing->string()));
      } else if (plugin.trusted() && options_.no_trusted) {
        note({}, fmt::format("{} is left out by --no-trusted", plugin.language()));
      } else {
        versions.push_back(make_version(std::move(effect), plugins));
      }
    }
    return versions;
  }

  /// A step on `auto` shows what compiles. If only part does, `auto` itself is the way to compare that part.
  std::vector<Tier> find_tiers(const Version& version) {
    if (version.native) return {Tier::automatic};
    Run trial(runtimes_.front(), version, Tier::automatic, options_.seed);
    if (!trial.instance.step()) throw AlreadyReported();

    bool any_refused = false;
    bool any_compiled = false;
    for (size_t i = 0; i < trial.instance.emitter_count(); ++i) {
      for (const CallbackStatus& callback : trial.instance.callbacks(i)) {
        any_compiled |= callback.tier == Tier::vector || callback.tier == Tier::jit;
        if (!callback.reason) continue;
        any_refused = true;
        note(callback.reason->where, fmt::format("vector and jit are left out for {}, as {} stays interpreted: {}",
                                                 version.name, callback.name, callback.reason->why));
      }
    }
    std::vector<Tier> tiers{Tier::interpreted};
    if (any_refused && any_compiled) tiers.push_back(Tier::automatic);
    for (const Tier tier : {Tier::vector, Tier::jit}) {
      if (!any_refused && runs_here(version, tier)) tiers.push_back(tier);
    }
    return tiers;
  }

  bool runs_here(const Version& version, Tier tier) {
    try {
      const Effect effect(runtimes_.front(), version.description, tier);
      return true;
    } catch (const Error& error) {
      note({}, fmt::format("{} is left out: {}", name_of(tier), error.what()));
      return false;
    }
  }

  /// Returns how many particles were compared.
  uint64_t step_and_compare(uint64_t step) {
    const Run& first = runs_.front();
    const Location file{first.instance.description().file.string()};
    for (Run& run : runs_) {
      if (!run.instance.step()) throw Error(file, fmt::format("step {} failed in the run '{}'", step, run.name));
      if (const auto difference = first_difference(first.instance, run.instance)) {
        throw Error({Severity::error, file, fmt::format("the runs differ at step {}, {}", step, difference->place),
                     fmt::format("{}: {}\n{}: {}\n'polymote simulate --steps {} --csv -' shows that step's particles.",
                                 first.name, difference->one, run.name, difference->other, step + 1)});
      }
    }
    uint64_t particles = 0;
    for (size_t i = 0; i < first.instance.emitter_count(); ++i) particles += first.instance.emitter(i).particles.size();
    return particles;
  }

  void conclude(uint64_t compared) const {
    if (runs_.size() == 1 || compared == 0) {
      const std::string why = runs_.size() == 1 ? fmt::format("the only run is '{}'", runs_.front().name)
                                                : fmt::format("no particle lived in {}", counted(steps_, "step"));
      show_({Severity::warning, {runs_.front().instance.description().file.string()}, "nothing was compared: " + why});
      return;
    }
    std::string text = fmt::format("{} runs are identical over {} ({} each):\n", runs_.size(), counted(steps_, "step"),
                                   counted(compared, "particle update"));
    for (const Run& run : runs_) text += fmt::format("  {}\n", run.name);
    write_output(text);
  }

  EffectOptions options_;
  uint64_t steps_ = 120;
  DiagnosticSink show_;
  std::deque<Runtime> runtimes_;  // one for each number of threads
  std::deque<Run> runs_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace polymote::cli
