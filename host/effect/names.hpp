// Which names params, attributes and a game's functions may have.
#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.hpp"

namespace polymote {

/// Throws Error unless every bundled language can write the name after a dot. `role` is such as "param".
void check_identifier(const std::string& name, const Location& where, std::string_view role);

}  // namespace polymote
