#include "cli/summary.hpp"

#include <fmt/core.h>

namespace polymote::cli {
namespace {

std::string summarise(const EmitterState& emitter) {
  return fmt::format("{} ({}): {} alive, {} born, {} dropped{}\n", emitter.description.name,
                     emitter.language.empty() ? "no script" : emitter.language, emitter.particles.size(), emitter.born,
                     emitter.dropped, emitter.lost == 0 ? "" : fmt::format(", {} lost", emitter.lost));
}

std::string summarise(const CallbackStatus& callback) {
  std::string line = fmt::format("  {:<8}{}", callback.name, name_of(callback.tier));
  if (callback.replayed > 0) line += fmt::format(", {} replayed", counted(callback.replayed, "call"));
  if (callback.reason) line += ": " + to_string(*callback.reason);
  return line + '\n';
}

}  // namespace

std::string to_string(const Reason& reason) { return fmt::format("{}: {}", to_string(reason.where), reason.why); }

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string summarise(Instance& instance) {
  std::string text = fmt::format("After {} ({:.6g} s){}\n", counted(instance.steps(), "step"), instance.time(),
                                 instance.finished() ? ", finished" : "");
  for (size_t i = 0; i < instance.emitter_count(); ++i) {
    text += summarise(instance.emitter(i));
    const std::vector<CallbackStatus> callbacks = instance.callbacks(i);
    for (const CallbackStatus& callback : callbacks) text += summarise(callback);
    if (callbacks.empty() && !instance.emitter(i).language.empty()) {
      text += "  its script defines none of setup, tick, init and update\n";
    }
  }
  return text;
}

DiagnosticSink without_notes(DiagnosticSink sink) {
  return [sink = std::move(sink)](const Diagnostic& diagnostic) {
    if (diagnostic.severity != Severity::note) sink(diagnostic);
  };
}

}  // namespace polymote::cli
