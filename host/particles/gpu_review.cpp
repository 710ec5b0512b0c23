#include "particles/gpu_review.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/code_text.hpp"
#include "base/text.hpp"
#include "particles/slips.hpp"

namespace polymote {
namespace {

void refuse_callbacks(const EmitterPlan& plan, Script& script) {
  const auto refuse = [&](Hook hook, std::string_view why) {
    if (!script.defines(static_cast<size_t>(hook))) return;
    const char* const name = hook_names[static_cast<size_t>(hook)];
    throw Error(definition_of(script, name), fmt::format("{} cannot run on the gpu tier: {}", name, why));
  };
  refuse(Hook::on_hit, "the host calls it between contacts; test the position in update, or use a CPU tier");
  refuse(Hook::on_death, "the host calls it for the dead, which stay on the GPU; use a CPU tier for this emitter");
  if (!plan.plugin->native()) return;
  for (const Hook hook : {Hook::init, Hook::update}) refuse(hook, "it is native code; use a script");
}

/// `code` is the text without its comments and strings.
bool reads_word_at(std::string_view text, std::string_view code, size_t begin, size_t end) {
  if (begin == 0 || (end < text.size() && is_name_character(text[end]))) return false;
  const char before = text[begin - 1];
  if (before == '"' || before == '\'') return end < text.size() && text[end] == before;
  if (code[begin] == ' ' || is_name_character(before)) return false;
  const std::string_view after = code.substr(std::min(code.find_first_not_of(" \t", end), code.size()));
  return !after.starts_with('=') || after.starts_with("==");
}

}  // namespace

void refuse_unless_fit_for_gpu(const Swarm::Setting& setting) {
  if (setting.script != nullptr) refuse_callbacks(setting.plan, *setting.script);
  const EmitterDescription& emitter = setting.plan.description;
  const auto refuse = [&](std::string_view why) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name), why));
  };
  if (emitter.look.align == Align::beam) refuse("the CPU builds beams; use a CPU tier for this emitter");
  if (emitter.look.trail) refuse("the CPU records trails; remove its trail, or use a CPU tier for this emitter");
  if (setting.obstacles != nullptr) {
    refuse(
        "its particles would meet the solids of a scene or a game, which only the CPU knows; give it space = "
        "\"local\", or a CPU tier");
  }
}

std::optional<Location> reading_of_alive(const Script& script) {
  constexpr std::string_view word = "alive";
  for (const auto& [file, text] : script.sources()) {
    const std::string code = code_of(text);
    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
      if (!reads_word_at(text, code, at, at + word.size())) continue;
      const auto line = static_cast<uint32_t>(std::ranges::count(std::string_view(text).substr(0, at), '\n')) + 1;
      return Location{file.string(), line};
    }
  }
  return std::nullopt;
}

}  // namespace polymote
