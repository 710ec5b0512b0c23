// The numbers of an effect that can be changed while it plays.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/scene/description.hpp"

namespace polymote::live {

/// As the effect file names them. `lifetime` and `size` are ranges, with two numbers.
inline constexpr std::array<std::string_view, 7> emitter_knobs{"rate",     "gravity", "wind", "drag",
                                                               "lifetime", "size",    "color"};

struct Knob {
  std::filesystem::path effect;  // its file
  std::string emitter;           // empty for a param
  std::string key;               // a param's name, or one of `emitter_knobs`

  auto operator<=>(const Knob&) const = default;
};

using Numbers = std::vector<double>;

/// Nothing if the scene has no such knob.
std::optional<Numbers> read_knob(const SceneDescription& scene, const Knob& knob);

/// The nearest numbers that an effect file may hold. Nothing if there is no such knob, their count is wrong, or one is
/// NaN.
std::optional<Numbers> fit_knob(const SceneDescription& scene, const Knob& knob, Numbers numbers);

/// Sets it to those, if there are any.
void turn_knob(SceneDescription& scene, const Knob& knob, const Numbers& numbers);

}  // namespace polymote::live
