// An emitter's script with its environment. It owns all that the script points to, so it can outlive a reload.
#pragma once

#include "runtime/script/environment.hpp"
#include "runtime/script/script.hpp"
#include "runtime/sim/compiled_emitter.hpp"

namespace polymote {

struct EmitterScript {
  /// Runs the top-level code. Throws Error.
  EmitterScript(const CompiledEmitter& compiled, std::span<const double> params, RandomKey<uint32_t> key)
      : environment(compiled.effect, compiled.description, params, compiled.runtime.functions),
        script(*compiled.plugin, compiled.description.script, environment.table(), compiled.runtime, compiled.files,
               key) {}

  Environment environment;
  Script script;
};

}  // namespace polymote
