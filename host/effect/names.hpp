// Which names an effect file may give to its params and attributes.
#pragma once

#include "effect/setting.hpp"

namespace polymote {

/// Throws Error unless every bundled language can write the setting's key after a dot. `role` is "param" or
/// "attribute".
void check_identifier(const Setting& setting, std::string_view role);

}  // namespace polymote
