#include "runtime/sim/gpu/gpu_support.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text/text.hpp"
#include "runtime/script/lint/lint.hpp"

namespace polymote {
namespace {

void refuse_callbacks(const CompiledEmitter& compiled, Script& script) {
  const auto refuse = [&](Hook hook, std::string_view why) {
    if (!script.defines(hook)) return;
    const char* const name = name_of(hook);
    throw Error(definition_of(script, name), fmt::format("{} cannot run on the gpu tier: {}", name, why));
  };
  refuse(Hook::on_hit, "the host calls it between contacts; test the position in update, or use a CPU tier");
  refuse(Hook::on_death, "the host calls it for the dead, which stay on the GPU; use a CPU tier for this emitter");
  if (!compiled.plugin->native()) return;
  for (const Hook hook : {Hook::init, Hook::update}) refuse(hook, "it is native code; use a script");
}

/// After a dot or in quotes, and not assigned to. Comments count, since only the language can tell them for sure.
bool may_read_field(std::string_view text, size_t begin, size_t end) {
  constexpr std::string_view blanks = " \t\r\n";
  if (end < text.size() && is_name_character(text[end])) return false;
  const size_t before = text.substr(0, begin).find_last_not_of(blanks);
  if (before == std::string_view::npos || std::string_view(".\"'").find(text[before]) == std::string_view::npos) {
    return false;
  }
  const std::string_view after = text.substr(std::min(text.find_first_not_of(blanks, end), text.size()));
  return !after.starts_with('=') || after.starts_with("==") || after.starts_with("=}");
}

}  // namespace

void refuse_unless_fit_for_gpu(const EmitterContext& context) {
  if (context.script != nullptr) refuse_callbacks(context.compiled, *context.script);
  const EmitterDescription& emitter = context.compiled.description;
  const auto refuse = [&](std::string_view why) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name), why));
  };
  if (emitter.look.align == Align::beam) refuse("the CPU builds beams; use a CPU tier for this emitter");
  if (emitter.look.trail) refuse("the CPU records trails; remove its trail, or use a CPU tier for this emitter");
  if (context.obstacles != nullptr) {
    refuse(
        "its particles would meet the solids of a scene or a game, which only the CPU knows; give it space = "
        "\"local\", or a CPU tier");
  }
}

std::optional<Location> reading_of_alive(const Script& script, bool native) {
  if (native) return Location{script.file().string()};
  constexpr std::string_view word = "alive";
  for (const auto& [file, text] : script.sources()) {
    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
      if (!may_read_field(text, at, at + word.size())) continue;
      const auto line = static_cast<uint32_t>(std::ranges::count(std::string_view(text).substr(0, at), '\n')) + 1;
      return Location{file.string(), line};
    }
  }
  return std::nullopt;
}

}  // namespace polymote
