#include "tools/session/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "common/files/file_system.hpp"
#include "common/files/files.hpp"
#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "tools/session/write_back.hpp"

namespace polymote::live {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_faults = 64;

class Busy {
 public:
  explicit Busy(bool& flag) : flag_(flag) { flag_ = true; }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { flag_ = false; }

 private:
  bool& flag_;
};

/// Null if there is no such owner, or it has no script.
fs::path* script_of(SceneDescription& scene, const Owner& owner) {
  fs::path* script = nullptr;
  if (const auto object = index_named(scene.objects, owner.name); object && owner.effect.empty()) {
    script = &scene.objects[*object].behaviour;
  }
  for (EffectDescription& effect : scene.effects) {
    const auto emitter = index_named(effect.emitters, owner.name);
    if (emitter && effect.file == owner.effect) script = &effect.emitters[*emitter].script;
  }
  return script != nullptr && !script->empty() ? script : nullptr;
}

bool is_same(const Diagnostic& a, const Diagnostic& b) {
  return to_string(a.where) == to_string(b.where) && a.message == b.message;
}

}  // namespace

Session::Session(RuntimeOptions runtime_options, Loader loader, SceneOptions options)
    : report_(runtime_options.report),
      runtime_(listening(std::move(runtime_options))),
      loader_(std::move(loader)),
      options_(std::move(options)),
      source_(load(loader_)) {
  const Busy busy(busy_);
  scene_ = start(source_, choices_, options_.keys);
  watch_files();
  if (!watcher_.fault().empty()) {
    report_({Severity::warning,
             {source_.description.file.string()},
             fmt::format("saves will not be noticed: {}", watcher_.fault()),
             {}});
  }
}

// A finaliser may ask for a change.
Session::~Session() {
  busy_ = true;
  scene_.reset();
}

RuntimeOptions Session::listening(RuntimeOptions options) {
  options.report = [this](const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::error && faults_.size() < most_faults) faults_.push_back(diagnostic);
    report_(diagnostic);
  };
  return options;
}

Session::Source Session::load(const Loader& loader) {
  Source source{loader(runtime_.plugins)};
  for (const EffectDescription& effect : source.description.effects) {
    const bool is_toml = lower_case(effect.file.extension().string()) == ".toml";
    source.bytes[effect.file] = is_toml ? read_bytes(effect.file) : "";
  }
  return source;
}

SceneDescription Session::described(const Source& source, const Choices& choices) {
  SceneDescription description = source.description;
  for (const auto& [owner, language] : choices.languages) {
    fs::path* const script = script_of(description, owner);
    const Plugin* const plugin = runtime_.plugins.for_language(language);
    if (plugin == nullptr)
      throw Error({}, fmt::format("there is no plugin for '{}'; {}", language, runtime_.plugins.describe()));
    if (script != nullptr) *script = FileSystem().twin_of(*script, plugin->file_extension());
  }
  for (const auto& [knob, turned] : choices.knobs) turn_knob(description, knob, turned.numbers);
  return description;
}

SceneOptions Session::options_for(const Choices& choices) const {
  SceneOptions options = options_;
  options.tier_of = [tiers = choices.tiers, usual = options_.tier](const EffectDescription& effect,
                                                                   const EmitterDescription& emitter) {
    const auto chosen = tiers.find({effect.file, emitter.name});
    return chosen != tiers.end() ? chosen->second : tier_for(emitter, usual);
  };
  return options;
}

std::unique_ptr<Scene> Session::start(const Source& source, const Choices& choices, std::vector<KeyChange> keys) {
  SceneOptions options = options_for(choices);
  options.keys = std::move(keys);
  return std::make_unique<Scene>(runtime_, described(source, choices), std::move(options));
}

std::unique_ptr<Scene> Session::next(const Source& source, const Choices& choices, const FileSet& changed) {
  if (restart_) return start(source, choices, *restart_);
  const SceneOptions options = options_for(choices);
  const ReloadSource<Scene> succession{*scene_, changed};
  auto scene = std::make_unique<Scene>(runtime_, described(source, choices), options, succession);

  // A script that cannot run on a tier that was asked for by name is refused here, and does not stop its emitter later.
  for (const Playing& playing : scene->steps() > 0 ? scene->effects() : std::span<const Playing>()) {
    const EffectDescription& effect = playing.instance.description();
    for (size_t i = 0; i < effect.emitters.size(); ++i) {
      if (options.tier_of(effect, effect.emitters[i]) != Tier::automatic) playing.instance.callbacks(i);
    }
  }
  return scene;
}

void Session::install(std::unique_ptr<Scene> scene, bool files_changed) {
  before_replacing(*scene, files_changed);
  scene->claim_behaviours();
  scene_ = std::move(scene);
  steps_ = 0;
}

/// Keeps what goes wrong in `error`, and reports it unless that held the same already.
template <class Change>
bool Session::attempt(std::optional<Diagnostic>& error, Change change) {
  std::vector<Diagnostic> earlier_faults = std::exchange(faults_, {});
  Diagnostic fault;
  try {
    change();
    error.reset();
    return true;
  } catch (const Error& thrown) {
    fault = thrown.diagnostic();
  } catch (const std::exception& thrown) {
    fault.message = thrown.what();
  }
  // A compiler may report several errors before it gives up, and the first is the one to mend.
  const Diagnostic first = faults_.empty() ? fault : faults_.front();
  faults_ = std::move(earlier_faults);
  if (!error || !is_same(*error, first)) report_(fault);
  error = first;
  return false;
}

void Session::step() {
  if (busy_) return;
  const Busy busy(busy_);
  scene_->step();
  // A script may load a helper at any time, though most do so at once.
  if (std::has_single_bit(++steps_)) watch_files();
}

bool Session::refresh() {
  if (busy_) return false;
  const Busy busy(busy_);
  look_for_saves();
  if (!other_ && !wants_files_ && !wants_rebuild_) return false;
  const bool replaced = other_ ? take_other() : (wants_files_ && take_files()) || (wants_rebuild_ && take_choices());
  watch_files();
  return replaced;
}

void Session::look_for_saves() {
  const FileSet saved = watcher_.take_saved();
  if (saved.empty()) return;
  const FileSet used = files_in_use();
  for (const fs::path& file : saved) {
    if (used.contains(file)) changed_.insert(file);
  }
  // While a load fails, the file that mends it may be one that no script has read yet.
  wants_files_ = wants_files_ || !changed_.empty() || file_error_;
}

bool Session::take_files() {
  wants_files_ = false;
  const bool wanted_rebuild = std::exchange(wants_rebuild_, false);
  const bool taken = attempt(file_error_, [&] {
    Source source = load(loader_);
    const auto is_outdated = [&](const auto& knob) {
      return read_knob(source.description, knob.first) != knob.second.in_file;
    };
    Choices choices = wanted_;
    std::erase_if(choices.knobs, is_outdated);
    install(next(source, choices, changed_), true);
    std::erase_if(wanted_.knobs, is_outdated);
    source_ = std::move(source);
    choices_ = std::move(choices);
    changed_.clear();
    restart_.reset();
    request_error_.reset();
  });
  if (!taken && wanted_rebuild) wants_rebuild_ = true;
  return taken;
}

/// With the files as they last loaded, so a broken save does not hold the choices up.
bool Session::take_choices() {
  wants_rebuild_ = false;
  const bool taken = attempt(request_error_, [&] {
    Choices choices = wanted_;
    install(next(source_, choices, {}), false);
    choices_ = std::move(choices);
  });
  restart_.reset();
  if (!taken) {
    wanted_.languages = choices_.languages;
    wanted_.tiers = choices_.tiers;
    wants_files_ = file_error_.has_value();  // it may have been the choices that failed
  }
  return taken;
}

bool Session::take_other() {
  return attempt(request_error_, [&] {
    Loader loader = std::exchange(other_, nullptr);
    Source source = load(loader);
    install(start(source, {}, {}), true);
    loader_ = std::move(loader);
    source_ = std::move(source);
    options_.keys.clear();
    wanted_ = choices_ = {};
    wants_files_ = wants_rebuild_ = false;
    changed_.clear();
    restart_.reset();
    file_error_.reset();
  });
}

FileSet Session::files_in_use() const {
  FileSet files;
  for (const fs::path& file : named_files(scene_->description())) files.insert(normal_path(file));
  scene_->list_files(files);
  for (const Diagnostic& error : errors()) {
    if (!error.where.file.empty()) files.insert(normal_path(error.where.file));
  }
  return files;
}

void Session::watch_files() { watcher_.watch(files_in_use()); }

void Session::reload() {
  wants_files_ = true;
  changed_.merge(files_in_use());
}

void Session::restart(bool with_keys) {
  restart_ = with_keys ? scene_->keyboard().script() : options_.keys;
  wants_rebuild_ = true;
}

void Session::open(Loader loader) { other_ = std::move(loader); }

std::vector<std::string> Session::languages(const Owner& owner) {
  std::vector<std::string> found;
  const fs::path* const script = script_of(source_.description, owner);
  if (script == nullptr) return found;
  for (const Plugin& plugin : runtime_.plugins.loaded()) {
    std::error_code ignored;
    const bool allowed = runtime_.options.allow_trusted || !plugin.trusted();
    if (allowed && exists(FileSystem().twin_of(*script, plugin.file_extension()), ignored))
      found.emplace_back(plugin.language());
  }
  return found;
}

void Session::choose_language(const Owner& owner, const std::string& language) {
  wanted_.languages[owner] = language;
  wants_rebuild_ = true;
  // The file that was broken may no longer be needed.
  wants_files_ = wants_files_ || file_error_;
}

Tier Session::tier(const Owner& emitter) const {
  const auto chosen = wanted_.tiers.find(emitter);
  if (chosen != wanted_.tiers.end()) return chosen->second;
  for (const EffectDescription& effect : source_.description.effects) {
    const auto index = index_named(effect.emitters, emitter.name);
    if (index && effect.file == emitter.effect) return tier_for(effect.emitters[*index], options_.tier);
  }
  return options_.tier;
}

void Session::choose_tier(const Owner& emitter, Tier tier) {
  wanted_.tiers[emitter] = tier;
  wants_rebuild_ = true;
}

std::optional<Numbers> Session::read(const Knob& knob) const {
  const auto turned = wanted_.knobs.find(knob);
  return turned != wanted_.knobs.end() ? turned->second.numbers : read_knob(source_.description, knob);
}

void Session::turn(const Knob& knob, const Numbers& numbers) {
  const std::optional<Numbers> fitted = fit_knob(source_.description, knob, numbers);
  if (!fitted || fitted == read(knob)) return;
  const Numbers in_file = read_knob(source_.description, knob).value();
  const bool was_saved = wanted_.knobs.contains(knob) && wanted_.knobs[knob].saved;
  if (*fitted == in_file && !was_saved) {
    wanted_.knobs.erase(knob);
  } else {
    wanted_.knobs[knob] = {in_file, *fitted};
  }
  if (!knob.emitter.empty()) {
    wants_rebuild_ = true;
    return;
  }
  // A param is a uniform, so nothing needs to be loaded or compiled.
  for (const Playing& playing : scene_->effects()) {
    const EffectDescription& effect = playing.instance.description();
    const auto index = index_named(effect.params, knob.key);
    if (index && effect.file == knob.effect) playing.instance.set_param(*index, fitted->front());
  }
}

bool Session::has_unsaved() const {
  return std::any_of(wanted_.knobs.begin(), wanted_.knobs.end(), [](const auto& knob) { return !knob.second.saved; });
}

bool Session::save() {
  const std::vector<Diagnostic> faults = faults_;
  const bool saved = attempt(request_error_, [&] {
    for (auto& [file, bytes] : source_.bytes) {
      std::map<Knob, Numbers> unsaved;
      for (const auto& [knob, turned] : wanted_.knobs) {
        if (knob.effect == file && !turned.saved) unsaved[knob] = turned.numbers;
      }
      if (unsaved.empty()) continue;
      bytes = write_back(file, bytes, unsaved);
      for (const auto& [knob, numbers] : unsaved) wanted_.knobs[knob].saved = true;
    }
  });
  faults_ = faults;
  return saved;
}

std::vector<Diagnostic> Session::errors() const {
  std::vector<Diagnostic> all;
  if (file_error_) all.push_back(*file_error_);
  if (request_error_ && !(file_error_ && is_same(*file_error_, *request_error_))) all.push_back(*request_error_);
  all.insert(all.end(), faults_.begin(), faults_.end());
  return all;
}

}  // namespace polymote::live
