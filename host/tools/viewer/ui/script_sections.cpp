#include "tools/viewer/ui/script_sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text/names.hpp"
#include "tools/session/effect_edits.hpp"
#include "tools/viewer/ui/key_rows.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

void show_language_menu(Session& session, const ScriptOwner& owner, const std::string& language) {
  if (!ImGui::BeginCombo("##language", language.c_str()))
    return tooltip("The language. Those with a script of the same name are offered");
  for (const std::string& other : session.languages(owner)) {
    if (ImGui::Selectable(other.c_str(), other == language)) session.choose_language(owner, other);
  }
  ImGui::EndCombo();
}

void show_tier_menu(Session& session, const ScriptOwner& owner, Tier tier) {
  if (!ImGui::BeginCombo("##tier", std::string(name_of(tier)).c_str())) return tooltip("The tier");
  for (const Tier other : tier_choices) {
    if (ImGui::Selectable(std::string(name_of(other)).c_str(), other == tier)) session.choose_tier(owner, other);
  }
  ImGui::EndCombo();
}

void show_callback(const CallbackStatus& callback, const History& history, bool known) {
  const ImU32 shade = callback.reason                      ? color::warning
                      : callback.tier == Tier::interpreted ? color::muted
                                                           : color::good;
  text(callback.name, color::muted);
  ImGui::SameLine(ems(7.6F) + ImGui::GetStyle().WindowPadding.x + ImGui::GetStyle().ItemSpacing.x);
  text(known ? name_of(callback.tier) : "next step", known ? shade : color::muted);
  if (callback.name != "setup") {
    ImGui::SameLine(ems(14.6F));
    graph(history, {ImGui::GetContentRegionAvail().x - ems(4.4F), ImGui::GetTextLineHeight()}, color::accent);
    tooltip("Time a step in this callback, with the host's stages that go with it");
    text_at_right(duration_text(history.back()), color::text);
  }
  if (!known) return;
  if (const auto& reason = callback.reason) {
    const Location where{std::filesystem::path(reason->where.file).filename().string(), reason->where.line};
    wrapped_text(where.file.empty() ? reason->why : fmt::format("{}: {}", to_string(where), reason->why),
                 color::warning);
  }
  if (callback.replayed > 0) {
    wrapped_text(fmt::format("{} calls went back to the interpreter", grouped(callback.replayed)), color::warning);
  }
}

void show_script(Session& session, const ScriptOwner& owner, Tier tier, EmitterProfile& profile, bool tiers_known) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  row("runs as");
  ImGui::SetNextItemWidth((ImGui::GetContentRegionAvail().x - gap) / 2);
  show_language_menu(session, owner, std::string(profile.language));
  ImGui::SameLine(0, gap);
  ImGui::SetNextItemWidth(-FLT_MIN);
  show_tier_menu(session, owner, tier);
  if (profile.totals.failed) return;
  for (const CallbackStatus& callback : profile.callbacks)
    show_callback(callback, profile.timings[callback.name].milliseconds, tiers_known);
}

void show_losses(const EmitterProfile& profile) {
  if (profile.totals.dropped > 0)
    wrapped_text(fmt::format("{} births found it full", grouped(profile.totals.dropped)), color::warning);
  if (profile.totals.lost > 0)
    wrapped_text(fmt::format("{} particles left the finite numbers", grouped(profile.totals.lost)), color::warning);
}

/// True while the emitter's section is open.
bool show_emitter_bar(Session& session, const ScriptOwner& owner, const SceneEmitter& emitter, const std::string& title,
                      const EmitterProfile& profile, bool starts_open) {
  const ImVec2 square{ImGui::GetFrameHeight(), 0};
  const bool is_solo = session.solo() == owner;
  if (toggle("S", is_solo, square)) session.set_solo(is_solo ? std::nullopt : std::optional(owner));
  tooltip("Solo: draw only this emitter");
  ImGui::SameLine(0, ems(0.15F));
  if (toggle("M", session.is_muted(owner), square, IM_COL32(140, 84, 52, 255)))
    session.set_muted(owner, !session.is_muted(owner));
  tooltip("Mute: do not draw this emitter. Its children are still born");
  ImGui::SameLine(0, ems(0.55F));

  const bool has_warning =
      profile.totals.dropped > 0 || profile.totals.lost > 0 ||
      std::ranges::any_of(profile.callbacks, [](const auto& each) { return each.reason.has_value(); });
  const std::string note = profile.totals.failed ? "stopped"
                                                 : fmt::format("{} of {}", grouped(profile.totals.alive),
                                                               grouped(emitter.capacity * profile.instances));
  const ImU32 shade = profile.totals.failed ? color::error : has_warning ? color::warning : color::muted;
  return section("##emitter", title, note, shade, starts_open);
}

/// Opens the section of the emitter at this index, from within the effect's ID, and has the panel scroll to it.
void open_emitter(size_t index) {
  ImGui::PushID(static_cast<int>(index));
  ImGui::GetStateStorage()->SetBool(ImGui::GetID("##emitter"), true);
  ImGui::GetStateStorage()->SetBool(ImGui::GetID("is new"), true);
  ImGui::PopID();
}

}  // namespace

std::string grouped(uint64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

std::string duration_text(float milliseconds) {
  if (milliseconds < 0.1F) return fmt::format("{:.0f} µs", 1000 * milliseconds);
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 10 ? 2 : 0);
}

void show_effect(Session& session, const SceneEffect& effect, Profiler& profiler, bool paused) {
  const bool alone = session.scene().description().lone_effect;
  const std::string prefix = alone ? "" : effect.file.stem().string() + " / ";
  KeyRows rows(session, effect.file);
  if (section("##effect", prefix + "effect", {}, color::muted, false)) rows.show_effect_keys();
  if (section("##params", prefix + "params", {}, color::muted, alone && !effect.params.empty())) rows.show_params();

  const std::vector<SceneEmitter>& emitters = rows.draft().effect.emitters;
  for (size_t index = 0; index < emitters.size(); ++index) {
    const auto playing = index_named(effect.emitters, emitters[index].name);
    const SceneEmitter& emitter = playing ? effect.emitters[*playing] : emitters[index];
    const ScriptOwner owner{effect.file, emitter.name};
    EmitterProfile& profile = profiler.of(owner);
    bool copied = false;
    ImGui::PushID(static_cast<int>(index));
    if (std::exchange(*ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("is new")), false))
      ImGui::SetScrollHereY(0.1F);
    if (show_emitter_bar(session, owner, emitter, prefix + emitter.name, profile, alone && index == 0)) {
      if (profile.language.empty()) {
        row("runs as");
        show_tier_menu(session, owner, emitter.tier);
      } else {
        show_script(session, owner, emitter.tier, profile, !(paused && profiler.is_stale()));
      }
      rows.show_emitter(index);
      show_losses(profile);
      copied = ImGui::Button("Copy the emitter") && copy_emitter(session.document(), effect.file, index);
      ImGui::SameLine();
      if (ImGui::Button("Remove the emitter")) remove_emitter(session.document(), effect.file, index);
      ImGui::Spacing();
    }
    ImGui::PopID();
    if (copied) open_emitter(index + 1);
  }
  if (ImGui::Button("Add an emitter", {-FLT_MIN, 0}) && add_emitter(session.document(), effect.file))
    open_emitter(emitters.size());
}

void show_behaviours(Session& session) {
  std::vector<const Object*> objects;
  for (const Object& object : session.scene().objects()) {
    if (!object.description.behaviour.empty()) objects.push_back(&object);
  }
  if (objects.empty() ||
      !section("##behaviours", "behaviours", grouped(objects.size()), color::muted, objects.size() <= 8))
    return;

  ImGui::PushID("behaviours");
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(objects.size()), ImGui::GetFrameHeightWithSpacing());
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const Object& object = *objects[static_cast<size_t>(index)];
      ImGui::PushID(index);
      row(object.description.name);
      if (object.stopped) ImGui::SetNextItemWidth(-ems(4.5F));
      show_language_menu(session, {{}, object.description.name}, std::string(object.language));
      if (object.stopped) text_at_right("stopped", color::error);
      ImGui::PopID();
    }
  }
  ImGui::PopID();
}

}  // namespace polymote::viewer
