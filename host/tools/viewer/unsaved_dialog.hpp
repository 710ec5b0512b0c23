// Asks what to do with unsaved sliders before they would be lost.
#pragma once

#include <cstdint>

namespace polymote::viewer {

enum class Answer : uint8_t { none_yet, save, discard, cancel };

/// Call it in each frame until there is an answer. `first` opens it.
Answer ask_about_unsaved(bool first);

}  // namespace polymote::viewer
