#include "tools/session/session.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "common/text/names.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_faults = 64;

/// The top-level keys that decide an effect's view.
Setting view_in(const Setting& document) {
  Setting keys;
  for (const char* key : {"view", "units", "data"}) {
    if (const Setting* const value = member_of(document, key)) set_member(keys, key, *value);
  }
  if (member_of(keys, "view") == nullptr) set_member(keys, "view", {.where = document.where});
  return keys;
}

/// With the files that `playing` has read, unless it is 0.
void read_effect_draft(Client& client, pm_effect_id playing, const fs::path& file, Draft& draft) {
  const char* keys = "";
  const auto take_keys = [&] { draft.keys = *keys != '\0' ? keys_from_text(keys) : KeyInfo{}; };
  try {
    draft.effect = describe_effect(
        client, file,
        {.predecessor = playing, .text = draft.text.data(), .text_length = draft.text.size(), .keys = &keys});
  } catch (const Error&) {
    take_keys();
    throw;
  }
  take_keys();
}

/// The runtime leaves `[view]` to the tools. `earlier` saves reading it again while it stays the same.
void read_view_draft(Client& client, const fs::path& file, Draft& draft, const Draft* earlier) {
  KeyInfo& keys = *std::ranges::find(draft.keys.keys, "view", &KeyInfo::name);
  if (earlier != nullptr && same_value(view_in(earlier->values), view_in(draft.values))) {
    keys = *earlier->keys.find("view");
    draft.view = earlier->view;
    return;
  }
  Setting document = view_in(draft.values);
  Setting& view = *member_of(document, "view");
  note_asked_keys(view);
  const auto take_keys = [&] { (keys = keys_from_text(keys_as_text(asked_keys(view, file)))).name = "view"; };
  try {
    draft.view = view_of_effect(client, file, document, draft.text);
  } catch (const Error&) {
    take_keys();
    throw;
  }
  take_keys();
}

bool is_same(const Diagnostic& a, const Diagnostic& b) {
  return to_string(a.where) == to_string(b.where) && a.message == b.message;
}

}  // namespace

Session::Session(Client& client, Loader loader, SceneOptions options)
    : client_(client),
      report_(client.options.report),
      loader_(std::move(loader)),
      options_(std::move(options)),
      source_(load(loader_, empty_document())) {
  client.options.report = [faults = faults_, report = report_](const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::error && faults->size() < most_faults) faults->push_back(diagnostic);
    report(diagnostic);
  };
  scene_ = std::make_unique<Scene>(client_, source_.description, options_);
  note_change(true);
  watcher_.watch(files_in_use());
  if (watcher_.fault().empty()) return;
  report_({Severity::warning, {source_.description.file.string()}, "saves will not be noticed: " + watcher_.fault()});
}

// A finaliser may ask for a change.
Session::~Session() {
  busy_ = true;
  timeline_.forget(true);
  scene_.reset();
}

// An edit reads no file again, so it works while a saved one is broken.
Document Session::empty_document() {
  return Document([this](const fs::path& file, Draft& draft) {
    const std::vector<SceneEffect>& effects = scene_->description().effects;
    const auto index = static_cast<size_t>(std::ranges::find(effects, file, &SceneEffect::file) - effects.begin());
    if (index < effects.size()) read_effect_draft(client_, scene_->effects()[index], file, draft);
    if (scene_->description().lone_effect) read_view_draft(client_, file, draft, source_.document.draft(file).get());
  });
}

Session::Source Session::load(const Loader& loader, const Document& earlier) {
  SceneDescription description = loader(client_);
  std::vector<fs::path> files;
  if (!description.lone_effect) files.push_back(description.file);
  for (const SceneEffect& effect : description.effects) files.push_back(effect.file);
  Document document = earlier.reopened(files, [&](const fs::path& file, Draft& draft) {
    if (description.lone_effect || file != description.file) read_effect_draft(client_, 0, file, draft);
    if (description.lone_effect) read_view_draft(client_, file, draft, nullptr);
  });
  return {std::move(description), std::move(document)};
}

// The loader may have chosen other scripts, tiers and params than the file's. Each choice stands until it is edited.
SceneEffect Session::edited(const Source& source, const fs::path& file) {
  const SceneEffect& chosen = *std::ranges::find(source.description.effects, file, &SceneEffect::file);
  if (source.document.is_bare(file)) return chosen;
  const SceneEffect& written = source.document.as_opened(file);
  const std::shared_ptr<const Draft> draft = source.document.draft(file);
  SceneEffect effect = draft->effect;
  effect.text = draft->text;
  if (effect.precision == written.precision) effect.precision = chosen.precision;
  for (SceneEmitter& emitter : effect.emitters) {
    // One that has been renamed or copied is known by its script.
    auto own = std::ranges::find(written.emitters, emitter.name, &SceneEmitter::name);
    if (own == written.emitters.end()) own = std::ranges::find(written.emitters, emitter.script, &SceneEmitter::script);
    const auto other = own != written.emitters.end() ? index_named(chosen.emitters, own->name) : std::nullopt;
    if (!other) continue;
    if (emitter.script == own->script) emitter.script = chosen.emitters[*other].script;
    if (emitter.tier == own->tier) emitter.tier = chosen.emitters[*other].tier;
  }
  for (size_t index = 0; index < effect.params.size(); ++index) {
    SceneParam& param = effect.params[index];
    const auto whole = std::ranges::find_if(effect.typed_params, [&](auto& typed) { return typed.holds(index); });
    const auto other = index_named(chosen.params, param.name);
    const auto own = index_named(written.params, param.name);
    if (!own || !other || written.params[*own].value != param.value) continue;
    if (!source.document.has_set_param(file, whole != effect.typed_params.end() ? whole->name : param.name))
      param.value = chosen.params[*other].value;
  }
  return effect;
}

SceneDescription Session::with_choices(const Source& source, const Choices& choices) {
  SceneDescription description = source.description;
  for (SceneEffect& effect : description.effects) effect = edited(source, effect.file);
  if (description.lone_effect) {
    description.steps_per_second = description.effects.front().steps_per_second;
    description.view = source.document.draft(description.file)->view.value();
  }
  for (const ScriptUse& script : script_uses(description)) {
    const auto chosen = choices.languages.find({script.effect, script.owner});
    if (chosen == choices.languages.end() || script.file.empty()) continue;
    script.file = FileSystem().twin_of(script.file, client_.language_named(chosen->second).extension);
  }
  for (SceneEffect& effect : description.effects) {
    for (SceneEmitter& emitter : effect.emitters) {
      const auto chosen = choices.tiers.find({effect.file, emitter.name});
      if (chosen != choices.tiers.end()) emitter.tier = chosen->second;
    }
  }
  return description;
}

std::unique_ptr<Scene> Session::successor(const Source& source, const Choices& choices, bool reread) {
  auto scene = std::make_unique<Scene>(client_, with_choices(source, choices), options_,
                                       Predecessor{scene_.get(), reread, wants_restart_});

  // A script that cannot run on a tier that was asked for by name is refused here, and does not stop its emitter later.
  for (const SceneInstance& instance : scene->steps() > 0 ? scene->instances() : std::span<const SceneInstance>()) {
    for (const pm_emitter_status& emitter : instance.emitters()) {
      if (emitter.info->tier != PM_TIER_AUTO) instance.callbacks(emitter.info->name);
    }
  }
  return scene;
}

void Session::install(std::unique_ptr<Scene> scene, bool files_changed) {
  before_replacing(*scene, files_changed);
  scene->claim_behaviours();
  timeline_.forget(!scene->carries_on());
  scene_ = std::move(scene);
  steps_ = 0;
  hide_emitters();
}

/// Keeps what goes wrong in `error`, and reports it unless that held the same already.
bool Session::attempt(std::optional<Diagnostic>& error, const std::function<void()>& change) {
  std::vector<Diagnostic> earlier_faults = std::exchange(*faults_, {});
  Diagnostic fault;
  try {
    change();
    error.reset();
    return true;
  } catch (const Error& thrown) {
    fault = FileSystem().quoted(thrown.diagnostic());
  } catch (const std::exception& thrown) {
    fault.message = thrown.what();
  }
  // A compiler may report several errors before it gives up, and the first is the one to fix.
  const Diagnostic first = faults_->empty() ? fault : faults_->front();
  *faults_ = std::move(earlier_faults);
  if (!error || !is_same(*error, first)) report_(fault);
  error = first;
  return false;
}

void Session::step() {
  if (std::exchange(busy_, true)) return;
  timeline_.step(*scene_);
  // A script may load a helper at any time, though most do so at once.
  if (std::has_single_bit(++steps_)) watcher_.watch(files_in_use());
  busy_ = false;
}

bool Session::refresh() {
  if (busy_) return false;
  if (const FileSet saved = watcher_.take_saved(); !saved.empty()) {
    std::ranges::copy_if(files_in_use(), std::inserter(saved_, saved_.end()),
                         [&](auto& file) { return saved.contains(file); });
    // While a load fails, the file that fixes it may be one that no script has read yet.
    wants_files_ |=
        file_error_ || std::ranges::any_of(files_in_use(), [&](auto& file) { return saved.contains(file); });
  }
  if (std::exchange(revision_, source_.document.revision()) != source_.document.revision()) {
    wants_rebuild_ = true;
    wants_files_ |= file_error_.has_value();  // it may have been an edit that the file did not agree with
  }
  if (!other_ && !wants_files_ && !wants_rebuild_) return false;
  busy_ = true;
  const bool replaced = other_ ? take_other() : (wants_files_ && take_files()) || (wants_rebuild_ && take_choices());
  if (replaced) note_change(!file_error_);
  busy_ = false;
  watcher_.watch(files_in_use());
  return replaced;
}

Setting Session::edited_view() const { return view_in(source_.document.draft(source_.description.file)->values); }

bool Session::take_files() {
  wants_files_ = false;
  const bool wanted_rebuild = std::exchange(wants_rebuild_, false);
  const bool taken = attempt(file_error_, [&] {
    Source source = load(loader_, source_.document);
    Choices choices = wanted_;
    install(successor(source, choices, true), true);
    source_ = std::move(source);
    choices_ = std::move(choices);
    wants_restart_ = false;
    request_error_.reset();
  });
  if (!taken && wanted_rebuild) wants_rebuild_ = true;
  return taken;
}

/// A successor loads a script again if a param has changed under it. One that is set first, as a game would, has not.
void Session::set_edited_params() {
  const std::vector<SceneEffect>& playing = scene_->description().effects;
  for (size_t effect = 0; effect < playing.size(); ++effect) {
    for (const SceneParam& param : edited(playing[effect].file).params) {
      const auto index = index_named(playing[effect].params, param.name);
      if (!index || playing[effect].params[*index].value == param.value) continue;
      for (const SceneInstance& instance : scene_->instances()) {
        if (instance.effect == effect) pm_set_param(client_.host(), instance.id, param.name.c_str(), param.value);
      }
    }
  }
}

/// With the files as they last loaded, so a broken save does not hold the choices up.
bool Session::take_choices() {
  wants_rebuild_ = false;
  const bool taken = attempt(request_error_, [&] {
    Choices choices = wanted_;
    set_edited_params();
    install(successor(source_, choices, false), !same_value(edited_view(), view_));
    choices_ = std::move(choices);
  });
  wants_restart_ = false;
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
    Source source = load(loader, empty_document());
    SceneOptions options = options_;
    options.keys.clear();
    install(std::make_unique<Scene>(client_, source.description, options), true);
    loader_ = std::move(loader);
    source_ = std::move(source);
    options_ = std::move(options);
    wanted_ = choices_ = {};
    revision_ = 0;
    muted_.clear();
    set_solo({});
    wants_files_ = wants_rebuild_ = false;
    wants_restart_ = false;
    file_error_.reset();
  });
}

FileSet Session::files_in_use() const {
  FileSet files = scene_->files();
  for (const Diagnostic& error : errors()) {
    if (!error.where.file.empty()) files.insert(normal_path(error.where.file));
  }
  return files;
}

void Session::restart() {
  wants_restart_ = true;
  wants_rebuild_ = true;
}

std::vector<std::string> Session::languages(const ScriptOwner& owner) {
  std::vector<std::string> found;
  SceneDescription description = with_choices(source_, {});
  for (const ScriptUse& script : script_uses(description)) {
    if (owner != ScriptOwner{script.effect, script.owner} || script.file.empty()) continue;
    for (const Language& language : client_.languages()) {
      std::error_code ignored;
      if (language.trusted && !client_.options.allow_trusted) continue;
      if (exists(FileSystem().twin_of(script.file, language.extension), ignored)) found.push_back(language.name);
    }
  }
  return found;
}

void Session::choose_language(const ScriptOwner& owner, const std::string& language) {
  wanted_.languages[owner] = language;
  wants_rebuild_ = true;
  wants_files_ |= file_error_.has_value();  // the file that was broken may no longer be needed
}

void Session::choose_tier(const ScriptOwner& emitter, Tier tier) {
  wanted_.tiers[emitter] = tier;
  wants_rebuild_ = true;
}

void Session::carry_choices(const ScriptOwner& emitter, const std::string& name) {
  const ScriptOwner renamed{emitter.effect, name};
  const auto carry = [&](auto& choices) {
    if (const auto chosen = choices.find(emitter); chosen != choices.end()) choices[renamed] = chosen->second;
  };
  carry(wanted_.languages);
  carry(wanted_.tiers);
  if (is_muted(emitter)) muted_.insert(renamed);
  if (solo_ == emitter) solo_ = renamed;
}

void Session::set_muted(const ScriptOwner& emitter, bool muted) {
  muted_.erase(emitter);
  if (muted) muted_.insert(emitter);
  hide_emitters();
}

void Session::set_solo(std::optional<ScriptOwner> emitter) {
  solo_ = std::move(emitter);
  hide_emitters();
}

void Session::hide_emitters() {
  const std::vector<SceneEffect>& effects = scene_->description().effects;
  const auto has_solo = [&](const SceneEffect& effect) {
    return effect.file == solo_->effect && index_named(effect.emitters, solo_->name);
  };
  if (solo_ && std::ranges::none_of(effects, has_solo)) solo_.reset();
  if (!std::exchange(hides_, solo_ || !muted_.empty()) && !hides_) return;
  for (size_t index = 0; index < effects.size(); ++index) {
    for (const SceneEmitter& emitter : effects[index].emitters) {
      const ScriptOwner owner{effects[index].file, emitter.name};
      pm_tool_hide_emitter(client_.host(), scene_->effects()[index], emitter.name.c_str(),
                           solo_ ? owner != *solo_ : muted_.contains(owner));
    }
  }
}

bool Session::save() {
  const std::vector<Diagnostic> faults = *faults_;
  const bool saved = attempt(request_error_, [&] { source_.document.save(); });
  *faults_ = faults;
  return saved;
}

std::vector<Diagnostic> Session::errors() const {
  std::vector<Diagnostic> all;
  if (file_error_) all.push_back(*file_error_);
  if (request_error_ && !(file_error_ && is_same(*file_error_, *request_error_))) all.push_back(*request_error_);
  all.insert(all.end(), faults_->begin(), faults_->end());
  return all;
}

}  // namespace polymote
