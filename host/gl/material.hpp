// What a look's files hold, ready to draw with.
#pragma once

#include <optional>

#include "gl/textures.hpp"
#include "runtime/asset/user_shader.hpp"

namespace polymote::render {

struct Material {
  SharedTexture texture;
  std::optional<UserShader> shader;
};

}  // namespace polymote::render
