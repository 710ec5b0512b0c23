// Wraps a plugin's C tables back into IScriptEngine and IScript.
#pragma once

#include <polymote/script_engine.hpp>

#include <memory>

namespace polymote {

/// Starts the plugin's runtime. Throws Error if it fails, or hands back a table that cannot be used.
std::unique_ptr<IScriptEngine> start_engine(const pm_plugin& plugin);

}  // namespace polymote
