// Warns where AngelScript's right-to-left arguments would take random numbers in another order than other languages.
#pragma once

#include <polymote/plugin_abi.h>

#include <vector>

#include "source/sources.hpp"

namespace polymote::angelscript {

/// Reports each call of which two arguments draw, directly or through the script's own functions.
void warn_of_draw_order(const std::vector<Source>& sources, const pm_environment& environment, pm_context& context);

}  // namespace polymote::angelscript
