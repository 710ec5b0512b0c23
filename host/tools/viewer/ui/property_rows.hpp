// The sliders for an effect's params and an emitter's settings.
#pragma once

#include "tools/session/session.hpp"

namespace polymote::viewer {

void show_params(Session& session, const SceneEffect& effect);
void show_settings(Session& session, const SceneEffect& effect, const std::string& emitter);

}  // namespace polymote::viewer
