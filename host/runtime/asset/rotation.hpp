// Which emitters have `rotation_fields`, and what those are called among their attributes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/asset/description.hpp"

namespace polymote {

/// Adds the fields to the emitter's attributes, unless it has them. Where an attribute from the file has the name of
/// one, that attribute keeps it, and the field's gets an underscore at its end.
void add_rotation_fields(EmitterDescription& emitter);

/// The names in `inherit` that stand for some of the fields.
std::vector<std::string_view> inheritable_rotations();
/// Has the emitter inherit the fields that one of those names stands for.
void inherit_rotation(EmitterDescription& emitter, std::string_view name);
/// `which` is an index into `rotation_fields`.
bool inherits_rotation(const EmitterDescription& emitter, size_t which);

/// If any of the emitters inherits one of the fields, gives them to every script, which may set them for its children.
void add_rotation_to_parents(std::span<EmitterDescription> emitters);

/// Says what to add to the effect file, if this message from a script is about a missing field that is one of them.
void advise_on_rotation(std::string& message);

}  // namespace polymote
