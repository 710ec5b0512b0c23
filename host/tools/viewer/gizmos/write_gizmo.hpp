// Turns a gizmo's drag into edits of its effect file.
#pragma once

#include "tools/session/session.hpp"
#include "tools/viewer/gizmos/gizmo.hpp"

namespace polymote::viewer {

/// Writes the numbers of one key that have changed. For a number that follows a param, it changes the param.
void write_gizmo_key(Session& session, const Gizmo& gizmo, size_t key, const Vector& before, const Vector& after);

}  // namespace polymote::viewer
