// Text made safe for HTML and SVG.
#pragma once

#include <string>
#include <string_view>

#include "common/text/text.hpp"

namespace polymote::bench {

/// For an element's content, or an attribute in double quotes.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char byte : decode_text(text)) {
    switch (byte) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += byte;
    }
  }
  return safe;
}

}  // namespace polymote::bench
