// Spells decimal literals so that AngelScript, whose own reader is often an ulp off, gets the nearest value.
#pragma once

#include <string>
#include <string_view>

namespace polymote::angelscript {

/// Whether a token is a `double` or `float` literal.
bool is_decimal_literal(std::string_view token);

/// A constant expression of the literal's type, on one line, in which every step is exact: 0.75 gives (3.0/4.0).
std::string exact_spelling(std::string_view literal);

}  // namespace polymote::angelscript
