// A scene whose first object carries an effect.
#pragma once

#include "scene/scene_fixture.hpp"

namespace polymote::test {

/// An object with one effect, "e", whose one emitter is "m". `code` is its update, in which `n` counts the steps
/// from 1.
inline Playground::Files carrier(const std::string& emitter, const std::string& code,
                                 const std::string& attachment = "", const std::string& others = "") {
  return {
      {"scene.toml", "[[object]]\nbehaviour = 'b.lua'\neffects = [{ file = 'e.toml'" + attachment + " }]\n" + others},
      {"e.toml", "params.k = { default = 0, min = 0, max = 2 }\n[[emitter]]\nname = 'm'\nlifetime = 9\n" + emitter},
      {"b.lua", "n = 0\nfunction update(dt) n = n + 1 " + code + " end"}};
}

}  // namespace polymote::test
