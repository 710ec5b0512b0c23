// An emitter's script with its environment. It owns all that the script points to, so it can outlive a reload.
#pragma once

#include "particles/environment.hpp"
#include "particles/plan.hpp"
#include "particles/script.hpp"

namespace polymote {

struct EmitterScript {
  /// Runs the top-level code. Throws Error.
  EmitterScript(const EmitterPlan& plan, std::span<const double> params, RandomKey<uint32_t> key)
      : environment(plan.effect, plan.description, params, plan.runtime.functions),
        script(*plan.plugin, plan.description.script, environment.table(), plan.runtime, key) {}

  Environment environment;
  Script script;
};

}  // namespace polymote
