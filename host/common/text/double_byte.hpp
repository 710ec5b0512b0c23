// Text in GBK and its like, where the second byte of a character can be one that means something to a language.
#pragma once

#include <string>
#include <string_view>

namespace polymote {

/// The bytes of a file that is not UTF-8, with '?' for each backslash or square bracket that is half of a character.
/// In a code page of single bytes such a mark can follow a letter too, so it goes only where it would be out of place.
std::string without_false_marks(std::string_view bytes);

}  // namespace polymote
