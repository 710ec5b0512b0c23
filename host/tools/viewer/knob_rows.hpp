// The sliders for an effect's params and an emitter's settings.
#pragma once

#include "tools/session/session.hpp"

namespace polymote::viewer {

void show_params(live::Session& session, const EffectDescription& effect);
void show_settings(live::Session& session, const EffectDescription& effect, const EmitterDescription& emitter);

}  // namespace polymote::viewer
