// Warnings about files that load and run, but hardly as their author meant.
#pragma once

#include <string_view>

#include "base/diagnostic.hpp"
#include "effect/description.hpp"
#include "particles/plan.hpp"
#include "particles/script.hpp"

namespace polymote {

/// Of functions whose names just miss being a callback's, and of decimal commas.
void warn_of_slips(Script& script, const DiagnosticSink& report);

/// Of the same, and of an `on_hit` with nothing to hit; once for each plan.
void warn_of_slips(EmitterPlan& plan, Script& script, bool has_obstacles);

/// Of decimal commas in colours and curves, whose lists may have any length.
void warn_of_slips(const EffectDescription& effect, const DiagnosticSink& report);

/// Where the script defines a function; or just its file, if the plugin cannot say.
Location definition_of(Script& script, std::string_view function);

}  // namespace polymote
