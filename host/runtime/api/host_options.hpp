// A game's pm_host_desc, as the runtime's options.
#pragma once

#include "runtime/api/api_guard.hpp"
#include "runtime/script/runtime.hpp"

namespace polymote::api {

/// The guard outlives the options. Throws ApiError.
RuntimeOptions runtime_options(const pm_host_desc& desc, ApiGuard& guard, bool with_own_plugins);

}  // namespace polymote::api
