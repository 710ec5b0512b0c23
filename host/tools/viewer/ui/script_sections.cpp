#include "tools/viewer/ui/script_sections.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/viewer/ui/property_rows.hpp"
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
  ImGui::SameLine(ems(5.6F) + ImGui::GetStyle().WindowPadding.x + ImGui::GetStyle().ItemSpacing.x);
  text(known ? name_of(callback.tier) : "next step", known ? shade : color::muted);
  if (callback.name != "setup") {
    ImGui::SameLine(ems(12.6F));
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
  row("script");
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
  if (!effect.params.empty() && section("##params", prefix + "params", {}, color::muted, alone))
    show_params(session, effect);

  for (size_t index = 0; index < effect.emitters.size(); ++index) {
    const SceneEmitter& emitter = effect.emitters[index];
    const ScriptOwner owner{effect.file, emitter.name};
    EmitterProfile& profile = profiler.of(owner);
    const bool has_warning = profile.totals.dropped > 0 || profile.totals.lost > 0 ||
                             std::any_of(profile.callbacks.begin(), profile.callbacks.end(),
                                         [](const auto& each) { return each.reason.has_value(); });
    const std::string note = profile.totals.failed ? "stopped"
                                                   : fmt::format("{} of {}", grouped(profile.totals.alive),
                                                                 grouped(emitter.capacity * profile.instances));
    const ImU32 shade = profile.totals.failed ? color::error : has_warning ? color::warning : color::muted;
    ImGui::PushID(static_cast<int>(index));
    if (section("##emitter", prefix + emitter.name, note, shade, alone && index == 0)) {
      if (profile.language.empty()) {
        row("tier");
        show_tier_menu(session, owner, emitter.tier);
      } else {
        show_script(session, owner, emitter.tier, profile, !(paused && profiler.is_stale()));
      }
      show_losses(profile);
      show_settings(session, effect, emitter.name);
    }
    ImGui::PopID();
  }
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
